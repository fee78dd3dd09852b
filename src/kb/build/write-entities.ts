import { termsOf } from "../../text/terms.ts";
import { variantsOf } from "../../text/variants.ts";
import { TERMS_FILE } from "../arrays.ts";
import { CountTable } from "../count-table.ts";
import { entityText } from "../entity-text.ts";
import type { Entity } from "../records.ts";
import { type EntityRow, entityKey, entityRow } from "../store.ts";
import type { Build } from "./build-context.ts";
import { VariantWriter } from "./variant-writer.ts";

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
  anchors: number,
  /** Its place by prominence. */
  rank: number,
];

const RANKED = `
  CREATE TEMP TABLE ranked AS
  WITH counted AS (
    SELECT serial, entity, id, coalesce(popularity, all_in_links) AS given, coalesce(anchors, 0)::DOUBLE AS anchors, in_links
    FROM staged_records JOIN numbers USING (serial)
    LEFT JOIN (SELECT entity, sum(count) AS anchors FROM senses SEMI JOIN alias_keys USING (text) GROUP BY entity) USING (entity)
  )
  SELECT serial, entity, given, anchors, (row_number() OVER (ORDER BY coalesce(given, in_links) + anchors DESC, id) - 1)::INTEGER AS rank
  FROM counted`;

const ENTITIES = `
  SELECT entity, id, name, description, given, url, other_fields, wikidata, class_types, anchors, rank
  FROM staged_records JOIN ranked USING (serial) LEFT JOIN classified USING (serial) ORDER BY entity`;

const IDS = "SELECT id, entity FROM pages JOIN numbers USING (serial) ORDER BY id";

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

/** Writes each entity's record, and the indexes of ids, terms and variants. */
export async function writeEntities(build: Build, inLinkOffsets: Uint32Array): Promise<EntityTally> {
  const { workbench, base, folding, onProgress } = build;
  const terms = new CountTable();
  const variants = new VariantWriter(inLinkOffsets.length - 1);
  const tally = { descriptions: 0, typed: 0, identified: 0 };
  await workbench.run(RANKED);
  for await (const rows of workbench.rows<StagedEntity>(ENTITIES)) {
    const entries = rows.map((staged): [Buffer, EntityRow] => {
      const [number, , , , , , , , , anchors, rank] = staged;
      const row = entityRow(entityOf(staged), inLinkOffsets[number + 1] - inLinkOffsets[number], anchors);
      const [, name, description, types, , , , , rare] = row;
      if (description) tally.descriptions++;
      if (types.length > 0) tally.typed++;
      if (rare?.wikidata) tally.identified++;
      const hashes = new Int32Array(termsOf(entityText({ name, description }), folding).hashes).sort();
      for (let i = 0; i < hashes.length; i++) if (hashes[i] !== hashes[i - 1]) terms.add(hashes[i]);
      variants.add(number, rank, variantsOf({ name, description }, folding));
      return [entityKey(number), row];
    });
    base.appendEntries("entities", entries);
    onProgress({ stage: "writing entities", fraction: rows[0][0] / inLinkOffsets.length });
  }
  base.appendIntegers(TERMS_FILE, terms.slots);
  variants.write(base);
  for await (const rows of workbench.rows<[string, number]>(IDS)) {
    base.appendEntries(
      "ids",
      rows.map(([id, number]) => [Buffer.from(id), number]),
    );
  }
  return tally;
}
