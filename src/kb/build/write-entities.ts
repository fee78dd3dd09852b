import { join } from "node:path";
import { LineWriter } from "../../files/writer.ts";
import { termsOf } from "../../text/terms.ts";
import { entityText } from "../entity-text.ts";
import type { Entity } from "../records.ts";
import { type EntityRow, entityKey, entityRow, isStorable } from "../store.ts";
import type { Build } from "./build-context.ts";

type StagedEntity = [
  entity: number,
  id: string,
  name: string,
  description: string | null,
  popularity: number | null,
  url: string | null,
  /** As JSON. */
  otherFields: string | null,
  wikidata: string | null,
  /** The types of its Wikidata classes, between spaces. */
  classTypes: string | null,
];

const ENTITIES = `
  SELECT entity, id, name, description, coalesce(popularity, all_in_links), url, other_fields, wikidata, class_types
  FROM staged_records JOIN numbers USING (serial) LEFT JOIN classified USING (serial) ORDER BY entity`;

const IDS = "SELECT id, entity FROM pages JOIN numbers USING (serial) ORDER BY id";

const TERMS = `
  SELECT term, count(*)::INTEGER FROM (SELECT unnest(list_distinct(string_split(terms, ' '))) AS term FROM staged_terms)
  GROUP BY term ORDER BY term`;

/** How many entities have a description, a type and a Wikidata id. */
interface EntityTally {
  descriptions: number;
  typed: number;
  identified: number;
}

function entityOf([, id, name, description, popularity, url, otherFields, wikidata, classTypes]: StagedEntity): Entity {
  const other = otherFields === null ? {} : (JSON.parse(otherFields) as Partial<Entity>);
  const types = classTypes ? [...(other.types ?? []), ...classTypes.split(" ")] : other.types;
  return {
    id,
    name,
    description,
    popularity,
    url,
    types,
    wikidata: other.wikidata ?? wikidata,
    forbidden: other.forbidden,
  };
}

async function writeIndex({ workbench, base }: Build, table: "ids" | "terms", sql: string): Promise<void> {
  for await (const rows of workbench.rows<[string, number]>(sql)) {
    base.appendEntries(
      table,
      rows.filter(([key]) => isStorable(key)).map(([key, value]) => [Buffer.from(key), value]),
    );
  }
}

/** Writes each entity's record, the index of ids and the term frequencies. */
export async function writeEntities(build: Build, inLinkOffsets: Uint32Array): Promise<EntityTally> {
  const { workbench, base, folding, scratch, onProgress } = build;
  const terms = new LineWriter(join(scratch, "terms.jsonl"));
  const tally = { descriptions: 0, typed: 0, identified: 0 };
  try {
    for await (const rows of workbench.rows<StagedEntity>(ENTITIES)) {
      const entries = rows.map((staged): [Buffer, EntityRow] => {
        const [number] = staged;
        const row = entityRow(entityOf(staged), inLinkOffsets[number + 1] - inLinkOffsets[number]);
        const [, name, description, types, , , , rare] = row;
        if (description) tally.descriptions++;
        if (types.length > 0) tally.typed++;
        if (rare?.wikidata) tally.identified++;
        terms.writeJson({ terms: termsOf(entityText({ name, description }), folding).join(" ") });
        return [entityKey(number), row];
      });
      base.appendEntries("entities", entries);
      onProgress({ stage: "writing entities", fraction: rows[0][0] / inLinkOffsets.length });
    }
  } finally {
    terms.close();
  }
  await writeIndex(build, "ids", IDS);
  await workbench.attach({ name: "terms", paths: [terms.path], columns: "terms: 'VARCHAR'" });
  await writeIndex(build, "terms", TERMS);
  return tally;
}
