import { ClassTree, type WikidataClass } from "./class-tree.ts";
import type { Omission } from "./report.ts";
import type { Workbench } from "./workbench.ts";

// Wikidata has millions of classes, but few have an instance. Only those and their ancestors are held in memory.
const CLASSES = `
  CREATE TEMP TABLE parents AS SELECT id, unnest(superclasses) AS parent FROM staged_items;
  CREATE TEMP TABLE classes AS WITH RECURSIVE used(id) AS (
    SELECT unnest(classes) FROM staged_items UNION SELECT parent FROM parents JOIN used USING (id)
  ) FROM used`;

const LABELLED_CLASSES = `
  SELECT id, label, coalesce(array_to_string(superclasses, ' '), '') FROM classes LEFT JOIN staged_items USING (id) ORDER BY serial`;

// An item describes the entity that it gave, or the wiki's article that it names.
const SUBJECTS = `
  CREATE TEMP TABLE subjects AS
  SELECT serial, NULL::VARCHAR AS wikidata, id, array_to_string(classes, ' ') AS classes
    FROM staged_items SEMI JOIN staged_records USING (serial)
  UNION ALL SELECT article.serial, min(item.id), page, arg_min(array_to_string(classes, ' '), item.id)
    FROM staged_items item JOIN staged_records article ON page = article.id WHERE kind = 'entity' GROUP BY ALL`;

const CLASSIFIED = "CREATE VIEW classified AS SELECT serial, wikidata, types_of(classes) AS class_types FROM subjects";

const UNWANTED = `
  CREATE TEMP TABLE unwanted AS SELECT serial, id FROM staged_records
  WHERE kind = 'entity' AND serial NOT IN (SELECT serial FROM subjects WHERE wanted_class(classes) IS NOT NULL)`;

const NONE_UNWANTED = "CREATE TEMP TABLE unwanted(serial INTEGER, id VARCHAR)";

/**
 * Makes two tables from Wikidata's items, by the serials of entities: `classified`, with the Q-id and types of each,
 * and `unwanted`, with those that are no instance of a wanted class.
 */
export async function classify(workbench: Workbench, wanted: string[] | undefined): Promise<void> {
  await workbench.run(CLASSES);
  const classes = new Map<string, WikidataClass>();
  const listOf = (ids: string): string[] => ids.split(" ").filter(Boolean);
  for await (const rows of workbench.rows<[string, string | null, string]>(LABELLED_CLASSES)) {
    for (const [id, label, superclasses] of rows) classes.set(id, { label, superclasses: listOf(superclasses) });
  }
  const tree = new ClassTree(classes);
  const within = tree.descendants(wanted ?? []);
  workbench.define("types_of", (ids) =>
    listOf(ids)
      .map((id) => tree.typeOf(id))
      .join(" "),
  );
  workbench.define("wanted_class", (ids) => listOf(ids).find((id) => within.has(id)) ?? null);
  for (const sql of [SUBJECTS, CLASSIFIED, wanted ? UNWANTED : NONE_UNWANTED]) await workbench.run(sql);
}

/** What Wikidata says of pages that the wiki beside it lacks. */
export function unmatchedItems(workbench: Workbench): Promise<Omission> {
  return workbench.omission(
    "Wikidata items whose article is not in the dump",
    "SELECT id || ' → ' || page AS example FROM staged_items WHERE page NOT IN (SELECT id FROM subjects) AND page IS NOT NULL",
  );
}
