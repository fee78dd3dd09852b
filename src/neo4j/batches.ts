import type { AliasItem, EntityItem, Item, LinksItem } from "./items.ts";

export type Stamped<Kind> = [item: Kind, stamp: bigint | null];

/** How one kind of item travels to its two queries, `push/create-NAME` and `push/update-NAME`. */
export interface Batching<Kind extends Item> {
  name: "entities" | "links" | "aliases";
  /** Transactions at once. Those that add relationships would deadlock on popular entities. */
  lanes: number;
  /** What an item adds to the KB's count of that name. */
  count(item: Kind): number;
  /** An item's part of a transaction, about one for each node or relationship. */
  weigh(item: Kind): number;
  parameters(batch: Stamped<Kind>[]): Record<string, unknown>;
}

export const ENTITIES: Batching<EntityItem> = {
  name: "entities",
  lanes: Number(process.env.LE ?? 2),
  count: () => 1,
  weigh: ({ description, types }) => 2 + types.length + (description?.length ?? 0) / 200,
  parameters: (batch) => ({
    rows: batch.map(([{ key, name, description, popularity, url, types }, stamp]) => [
      key,
      name,
      description,
      popularity,
      url,
      stamp,
      types,
    ]),
  }),
};

export const LINKS: Batching<LinksItem> = {
  name: "links",
  lanes: Number(process.env.LL ?? 1),
  count: ({ targets }) => targets.length,
  weigh: ({ targets }) => 1 + targets.length,
  parameters(batch) {
    const places = new Map<string, bigint>();
    const placeOf = (id: string): bigint => places.get(id) ?? places.set(id, BigInt(places.size)).get(id)!;
    const rows = batch.map(([{ key, targets }, stamp]) => [placeOf(key), stamp, targets.map(placeOf)]);
    return { rows, ids: [...places.keys()] };
  },
};

export const ALIASES: Batching<AliasItem> = {
  name: "aliases",
  lanes: Number(process.env.LA ?? 1),
  count: ({ senses }) => senses.length,
  weigh: ({ senses }) => 2 + senses.length,
  parameters: (batch) => ({
    rows: batch.map(([{ key, occurrences, senses }, stamp]) => [
      key,
      occurrences === null ? null : BigInt(occurrences),
      stamp,
      senses.map(([id, count]) => [id, BigInt(count)]),
    ]),
  }),
};
