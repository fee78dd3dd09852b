import type { Omissions } from "../kb/build/report.ts";
import type { Connection } from "./connection.ts";
import type { AliasItem, EntityItem, LinksItem } from "./items.ts";
import { query } from "./queries.ts";
import { amountOf, textOf, textsOf } from "./values.ts";

/** An item as it is in Neo4j now, with the stamp that sixhop left on it. */
export interface Found<Kind> {
  item: Kind;
  stamp: bigint | null;
}

const found = <Kind>(item: Kind, stamp: unknown): Found<Kind> => ({
  item,
  stamp: typeof stamp === "bigint" ? stamp : null,
});

function countOf(value: unknown): number | null {
  const amount = amountOf(value);
  return amount === null ? null : Math.round(amount);
}

const isKey = (value: unknown): value is string => typeof value === "string" && value !== "";

export interface ScanOptions {
  omissions?: Omissions;
  /** The ids or texts to read, where not all are wanted. */
  keys?: string[];
}

/** Streams a pushed KB's entities, each with its links. */
export async function* scanEntities(
  connection: Connection,
  { omissions, keys }: ScanOptions = {},
): AsyncIterable<[Found<EntityItem>, Found<LinksItem>][]> {
  for await (const rows of connection.stream<unknown[]>(query(keys ? "pull/some-entities" : "pull/entities"), {
    keys,
  })) {
    const entities: [Found<EntityItem>, Found<LinksItem>][] = [];
    for (const [
      key,
      name,
      description,
      popularity,
      url,
      stamp,
      linkStamp,
      types,
      targets,
      wikidata,
      forbidden,
    ] of rows) {
      if (!isKey(key)) {
        omissions?.add("entities whose id is not a text", textOf(name) ?? textOf(key) ?? "one with no name");
        continue;
      }
      const entity = {
        key,
        name: textOf(name) ?? key,
        description: textOf(description),
        popularity: amountOf(popularity),
        url: textOf(url),
        types: [...new Set(textsOf(types))],
        wikidata: textOf(wikidata) ?? undefined,
        forbidden: textsOf(forbidden).length > 0 ? [...new Set(textsOf(forbidden))] : undefined,
      };
      if (omissions) {
        const read = {
          name: textOf(name),
          description: entity.description,
          popularity: entity.popularity,
          url: entity.url,
        };
        for (const [field, value] of Object.entries({ name, description, popularity, url })) {
          if (value && read[field as keyof typeof read] === null)
            omissions.add("values of the wrong type", `${field} of ${key}`);
        }
      }
      // Parallel relationships are one link.
      const links = { key, targets: [...new Set((targets as unknown[]).filter(isKey))] };
      entities.push([found(entity, stamp), found(links, linkStamp)]);
    }
    yield entities;
  }
}

/** Streams a pushed KB's aliases. */
export async function* scanAliases(
  connection: Connection,
  { omissions, keys }: ScanOptions = {},
): AsyncIterable<Found<AliasItem>[]> {
  for await (const rows of connection.stream<[unknown, unknown, unknown, [unknown, unknown][]]>(
    query(keys ? "pull/some-aliases" : "pull/aliases"),
    { keys },
  )) {
    const aliases: Found<AliasItem>[] = [];
    for (const [key, occurrences, stamp, written] of rows) {
      const counts = new Map<string, number>();
      for (const [id, count] of written)
        if (isKey(id)) counts.set(id, Math.max(counts.get(id) ?? 0, countOf(count) ?? 0));
      const senses = [...counts];
      if (isKey(key)) aliases.push(found({ key, occurrences: countOf(occurrences), senses }, stamp));
      else omissions?.add("aliases with no text", `one of ${senses.at(0)?.[0] ?? "no entity"}`);
    }
    yield aliases;
  }
}
