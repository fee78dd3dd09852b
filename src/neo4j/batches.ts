import { Integer, int } from "neo4j-driver";
import type { AliasItem, EntityItem, Item, LinksItem } from "./items.ts";

export type Stamped<Kind> = [item: Kind, stamp: bigint | null];

/** How one kind of item travels to its two queries, `push/create-NAME` and `push/update-NAME`. */
export interface Batching<Kind extends Item> {
  name: "entities" | "links" | "aliases";
  /** The file in `cypher/schema` with the key of the nodes that it writes. */
  nodes: "entities" | "aliases";
  /** What an item adds to the KB's count of that name. */
  count(item: Kind): number;
  /** An item's part of a transaction, about one for each node or relationship. */
  weigh(item: Kind): number;
  parameters(batch: Stamped<Kind>[]): Record<string, unknown>;
}

/** The driver would convert a bigint through its digits, which is slow. */
const integerOf = (stamp: bigint | null): Integer | null =>
  stamp === null ? null : new Integer(Number(BigInt.asIntN(32, stamp)), Number(stamp >> 32n));

export const ENTITIES: Batching<EntityItem> = {
  name: "entities",
  nodes: "entities",
  count: () => 1,
  weigh: ({ description, types }) => 2 + types.length + (description?.length ?? 0) / 200,
  parameters: (batch) => ({
    rows: batch.map(([{ key, name, description, popularity, url, types, wikidata, forbidden }, stamp]) => [
      key,
      name,
      description,
      popularity,
      url,
      integerOf(stamp),
      types,
      wikidata ?? null,
      forbidden ?? null,
    ]),
  }),
};

export const LINKS: Batching<LinksItem> = {
  name: "links",
  nodes: "entities",
  count: ({ targets }) => targets.length,
  // Light, as the more that travel together, the fewer entities are looked up twice.
  weigh: ({ targets }) => (1 + targets.length) / 2,
  parameters(batch) {
    const places = new Map<string, Integer>();
    const placeOf = (id: string): Integer => places.get(id) ?? places.set(id, int(places.size)).get(id)!;
    const rows = batch.map(([{ key, targets }, stamp]) => [placeOf(key), integerOf(stamp), targets.map(placeOf)]);
    return { rows, ids: [...places.keys()] };
  },
};

export const ALIASES: Batching<AliasItem> = {
  name: "aliases",
  nodes: "aliases",
  count: ({ senses }) => senses.length,
  weigh: ({ senses }) => 2 + senses.length,
  parameters: (batch) => ({
    rows: batch.map(([{ key, occurrences, senses }, stamp]) => [
      key,
      occurrences === null ? null : int(occurrences),
      integerOf(stamp),
      senses.map(([id, count]) => [id, int(count)]),
    ]),
  }),
};
