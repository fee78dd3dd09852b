import { join } from "node:path";
import { LineWriter } from "../../files/writer.ts";
import { termsOf } from "../../text/terms.ts";
import { entityText } from "../entity-text.ts";
import { type EntityRow, entityKey, isStorable } from "../store.ts";
import type { Build } from "./build-context.ts";

type StagedEntity = [
  entity: number,
  id: string,
  name: string,
  description: string,
  types: string,
  popularity: number | null,
  url: string | null,
];

const ENTITIES = `
  SELECT entity, id, name, coalesce(description, ''), coalesce(types, '[]'), popularity, url
  FROM staged_records JOIN numbers USING (serial) ORDER BY entity`;

const IDS = "SELECT id, entity FROM pages JOIN numbers USING (serial) ORDER BY id";

// Most terms occur once, and the reader assumes as much of a term that it cannot find.
const TERMS = `
  SELECT term, count(*)::INTEGER FROM (SELECT unnest(list_distinct(string_split(terms, ' '))) AS term FROM staged_terms)
  GROUP BY term HAVING count(*) > 1 ORDER BY term`;

async function writeIndex({ workbench, base }: Build, table: "ids" | "terms", sql: string): Promise<void> {
  for await (const rows of workbench.rows<[string, number]>(sql)) {
    base.appendEntries(
      table,
      rows.filter(([key]) => isStorable(key)).map(([key, value]) => [Buffer.from(key), value]),
    );
  }
}

/** Writes each entity's record, the index of ids and the term frequencies. Gives the number of descriptions. */
export async function writeEntities(build: Build, inLinkOffsets: Uint32Array): Promise<number> {
  const { workbench, base, folding, scratch, onProgress } = build;
  const terms = new LineWriter(join(scratch, "terms.jsonl"));
  let descriptions = 0;
  try {
    for await (const rows of workbench.rows<StagedEntity>(ENTITIES)) {
      const entries = rows.map(([entity, id, name, description, types, popularity, url]): [Buffer, EntityRow] => {
        if (description) descriptions++;
        terms.writeJson({ terms: termsOf(entityText({ name, description }), folding).join(" ") });
        const inLinks = inLinkOffsets[entity + 1] - inLinkOffsets[entity];
        return [entityKey(entity), [id, name, description, JSON.parse(types) as string[], inLinks, popularity, url]];
      });
      base.appendEntries("entities", entries);
      onProgress({ stage: "writing entities", fraction: rows[0][0] / inLinkOffsets.length });
    }
  } finally {
    terms.close();
  }
  await writeIndex(build, "ids", IDS);
  await workbench.attach({ name: "terms", path: terms.path, columns: "terms: 'VARCHAR'" });
  await writeIndex(build, "terms", TERMS);
  return descriptions;
}
