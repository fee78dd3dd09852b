import { simplify } from "../../text/han.ts";
import { withoutQualifier } from "../../text/names.ts";
import { resolveReferences } from "./references.ts";
import type { Omission } from "./report.ts";
import type { Workbench } from "./workbench.ts";

const PAGES = `
  CREATE TEMP TABLE pages AS SELECT serial, kind, id, name, target FROM staged_records;
  CREATE TEMP TABLE replaced AS
    SELECT serial FROM pages ANTI JOIN (SELECT max(serial) AS serial FROM pages GROUP BY id) USING (serial);
  CREATE TEMP TABLE dropped AS FROM replaced UNION SELECT serial FROM unwanted;
  DELETE FROM pages WHERE serial IN (FROM dropped);
  CREATE VIEW sourced_pairs AS
    SELECT serial, source, staged_pairs.target FROM staged_pairs
    LEFT JOIN (SELECT serial, id FROM pages WHERE kind = 'entity') ON source = id;
  CREATE TEMP TABLE named_links (serial INTEGER, target VARCHAR);
  CREATE VIEW written_links AS
    SELECT serial, unnest(targets) AS title, unnest(anchors) AS anchor
    FROM staged_links WHERE serial NOT IN (FROM dropped)
    UNION ALL SELECT serial, target, NULL FROM sourced_pairs WHERE serial IS NOT NULL
    UNION ALL SELECT serial, target, NULL FROM named_links`;

const EXACT_TITLES = "CREATE VIEW titles AS SELECT id AS title, serial FROM pages";

// A target that is no page's title takes the title that is equal to it after script folding.
const FOLDED_TITLES = `
  CREATE TEMP TABLE titles AS
  WITH unknown AS (
    FROM (SELECT title FROM written_links UNION SELECT target FROM pages WHERE kind = 'redirect')
    ANTI JOIN pages ON title = id
  ), folded AS (
    SELECT simplified(id) AS folded, first(serial ORDER BY kind = 'redirect', id) AS serial FROM pages GROUP BY ALL
  )
  SELECT id AS title, serial FROM pages
  UNION ALL SELECT title, serial FROM unknown JOIN folded ON simplified(title) = folded`;

// Walks back along redirects from the pages where they end, so a loop is never entered.
const LANDINGS = `
  CREATE TEMP TABLE landings AS
  WITH RECURSIVE hops AS MATERIALIZED (
    SELECT pages.serial, titles.serial AS next FROM pages JOIN titles ON target = title
  ), landed(serial, page, is_entity) AS (
    SELECT serial, serial, kind = 'entity' FROM pages WHERE kind <> 'redirect'
    UNION ALL SELECT hops.serial, page, is_entity FROM hops JOIN landed ON next = landed.serial
  ) FROM landed`;

const LINKS = `
  CREATE TEMP TABLE entity_titles AS SELECT title, page FROM titles JOIN landings USING (serial) WHERE is_entity;
  CREATE TEMP TABLE links AS
    SELECT serial AS source, page AS target, anchor, CASE WHEN page IS NULL THEN title END AS missing
    FROM written_links LEFT JOIN entity_titles USING (title);
  DROP TABLE entity_titles`;

// A disambiguation page's links are no edges.
const EDGES = `
  CREATE TEMP TABLE edges AS SELECT DISTINCT source, target FROM links
  WHERE source <> target AND source NOT IN (SELECT serial FROM pages WHERE kind = 'disambiguation')`;

const ALL_KEPT =
  "CREATE VIEW kept AS SELECT serial, id, NULL::INTEGER AS all_in_links FROM pages WHERE kind = 'entity'";

// What the others' links and anchors say of the entities that stay is worth keeping.
const topKept = (top: number): string => `
  CREATE TEMP TABLE kept AS SELECT serial, id, coalesce(n, 0)::INTEGER AS all_in_links
  FROM pages LEFT JOIN (SELECT target AS serial, count(*) AS n FROM edges GROUP BY target) USING (serial)
  LEFT JOIN (SELECT serial, popularity FROM staged_records) USING (serial)
  WHERE kind = 'entity' ORDER BY all_in_links DESC, popularity DESC, id LIMIT ${top};
  DELETE FROM edges WHERE source NOT IN (SELECT serial FROM kept) OR target NOT IN (SELECT serial FROM kept)`;

// Searches spend most of their time on hubs, so hubs are numbered first and lie together in memory.
const NUMBERS = `
  CREATE TEMP TABLE numbers AS
  SELECT serial, all_in_links, coalesce(in_links, 0) AS in_links,
    (row_number() OVER (ORDER BY coalesce(out_links, 0) + coalesce(in_links, 0) DESC, id) - 1)::INTEGER AS entity
  FROM kept
  LEFT JOIN (SELECT source AS serial, count(*) AS out_links FROM edges GROUP BY source) USING (serial)
  LEFT JOIN (SELECT target AS serial, count(*) AS in_links FROM edges GROUP BY target) USING (serial)`;

const OMISSIONS: [reason: string, sql: string][] = [
  [
    "records replaced by a later one with the same id",
    // A redirect that is given twice loses nothing.
    `SELECT id || coalesce(' at ' || place, '') AS example
    FROM staged_records SEMI JOIN replaced USING (serial) ANTI JOIN pages USING (id, target)`,
  ],
  [
    "redirects that loop or lead to no page",
    "SELECT id || ' → ' || target AS example FROM pages ANTI JOIN landings USING (serial)",
  ],
  [
    "links whose target is no entity",
    "SELECT id || ' → ' || missing AS example FROM links JOIN pages ON source = serial WHERE missing IS NOT NULL",
  ],
  [
    "links whose source is no entity",
    "SELECT source || ' → ' || target AS example FROM sourced_pairs WHERE serial IS NULL",
  ],
  ["items of other classes", "SELECT id AS example FROM unwanted"],
  [
    "entities below the most linked",
    "SELECT id AS example FROM pages ANTI JOIN numbers USING (serial) WHERE kind = 'entity'",
  ],
];

/**
 * Settles what every id refers to. From the staged files it makes these tables, in which pages are serials:
 * `pages`, `landings` (where each page leads), `links`, `edges`, and `numbers` (each entity's dense number).
 * It gives what was left out, the records with a repeated id first.
 */
export async function resolvePages(workbench: Workbench, foldsTitles: boolean, top?: number): Promise<Omission[]> {
  workbench.define("simplified", simplify);
  workbench.define("without_qualifier", withoutQualifier);
  await workbench.run(PAGES);
  const unlinked = await resolveReferences(workbench);
  const titles = foldsTitles ? FOLDED_TITLES : EXACT_TITLES;
  for (const sql of [titles, LANDINGS, LINKS, EDGES, top ? topKept(top) : ALL_KEPT, NUMBERS]) await workbench.run(sql);
  const omissions: Omission[] = [];
  for (const [reason, sql] of OMISSIONS) omissions.push(await workbench.omission(reason, sql));
  return [...omissions, ...unlinked];
}
