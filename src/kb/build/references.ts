import type { Omission } from "./report.ts";
import type { Workbench } from "./workbench.ts";

/** A value that more entities than both of these give, such as 汉族, would put them all two links apart. */
const COMMON_COUNT = 100;
const COMMON_SHARE = 0.005;

// A name means the entities that bear it, and only if there are none those that have it as an alias.
const BEARERS = `
  CREATE TEMP TABLE entity_names AS
    SELECT serial, id, lower(without_qualifier(name)) AS name, 0 AS rank FROM pages WHERE kind = 'entity'
    UNION SELECT serial, id, lower(id), -1 FROM pages WHERE kind = 'entity' AND id <> name AND starts_with(id, name)
    UNION SELECT serial, id, lower(name), 0 FROM pages WHERE kind = 'entity'
    UNION SELECT pages.serial, id, lower(text), 1 FROM staged_aliases JOIN pages USING (id)
      WHERE kind = 'entity' AND staged_aliases.serial NOT IN (FROM dropped);
  CREATE TEMP TABLE bearers AS
    SELECT name, count(*) AS bearers, min(id) AS target
    FROM entity_names SEMI JOIN (SELECT name, min(rank) AS rank FROM entity_names GROUP BY name) USING (name, rank)
    GROUP BY name`;

// An entity that gives its own name does not mean a namesake.
const CITATIONS = `
  CREATE TEMP TABLE citations AS
    SELECT DISTINCT pages.serial, id, lower(without_qualifier(pages.name)) AS own_name, cited AS name
    FROM (SELECT id, lower(unnest(names)) AS cited FROM staged_references WHERE serial NOT IN (FROM dropped))
    JOIN pages USING (id) SEMI JOIN bearers ON cited = bearers.name WHERE cited <> own_name;
  CREATE TEMP TABLE common_values AS SELECT name FROM citations GROUP BY name
    HAVING count(*) > greatest(${COMMON_COUNT}, ${COMMON_SHARE} * (SELECT count(*) FROM pages))`;

// Of several bearers, a value means the only one that names its source in turn, as a director lists a film.
const LINKS = `
  CREATE TEMP TABLE referred AS
  WITH answers AS (
    SELECT own_name AS name, citations.name AS own_name, min(id) AS answer FROM citations
    GROUP BY citations.own_name, citations.name HAVING count(*) = 1
  )
  SELECT serial, id, name, CASE WHEN bearers = 1 THEN target ELSE answer END AS target
  FROM citations ANTI JOIN common_values USING (name) JOIN bearers USING (name) LEFT JOIN answers USING (name, own_name);
  INSERT INTO named_links SELECT serial, target FROM referred WHERE target IS NOT NULL`;

/** Fills `named_links` with the links that attribute values make by naming an entity. Gives those that it would not guess. */
export async function resolveReferences(workbench: Workbench): Promise<Omission[]> {
  if ((await workbench.number("SELECT count(*) FROM (FROM staged_references LIMIT 1)")) === 0) return [];
  for (const sql of [BEARERS, CITATIONS, LINKS]) await workbench.run(sql);
  const omissions = [
    await workbench.omission(
      "links from attribute values that name several entities",
      "SELECT id || ' → ' || name AS example FROM referred WHERE target IS NULL",
    ),
    await workbench.omission(
      "links from attribute values that very many entities share",
      "SELECT name AS example FROM citations SEMI JOIN common_values USING (name)",
    ),
  ];
  for (const table of ["entity_names", "bearers", "citations", "referred"]) await workbench.run(`DROP TABLE ${table}`);
  return omissions;
}
