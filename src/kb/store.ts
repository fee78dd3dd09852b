// The layout of a base's LMDB file, which its writer and its reader share.
import { join } from "node:path";
import { type Database, open, type RootDatabase } from "lmdb";
import type { Entity } from "./records.ts";

/** LMDB takes keys of up to 1,978 bytes. */
export const MAX_KEY_BYTES = 1900;

/** The fields that few entities have. */
export interface RareFields {
  wikidata?: string;
  forbidden?: string[];
}

export type EntityRow = [
  id: string,
  name: string,
  description: string,
  types: string[],
  inLinks: number,
  popularity: number | null,
  url: string | null,
  /** The sum of its aliases' counts. Format 1 lacks it. */
  anchors: number,
  rare?: RareFields,
];

/** How a text came to name an entity: as its name or alias, or as its name without the qualifier. */
export const ORIGIN = { given: 0, shortened: 1 } as const;

/** One way to write a match key, and what it names. */
export type SpellingRow = [
  text: string,
  occurrences: number | null,
  senses: [entity: number, count: number, origin: number][],
];

/** Keys are bytes, and values are JSON. */
export type Table = Database<string, Buffer>;

export interface Store {
  root: RootDatabase;
  /** Entity number to `EntityRow`. */
  entities: Table;
  /** Id to entity number. */
  ids: Table;
  /** Match key to `SpellingRow[]`. */
  aliases: Table;
  /** Entity number to the match keys of its aliases, but for its own name's. Format 1 lacks it. */
  keys: Table;
}

export type TableName = Exclude<keyof Store, "root">;

export function openStore(base: string, access: "read" | "write"): Store {
  const path = join(base, "store.mdb");
  // A writer syncs once, at the end: nobody reads a base before it is whole.
  const root = open(access === "read" ? { path, readOnly: true } : { path, noSync: true });
  const table = (name: string): Table => root.openDB({ name, keyEncoding: "binary", encoding: "string" });
  return {
    root,
    entities: table("entities"),
    ids: table("ids"),
    aliases: table("aliases"),
    keys: table("keys"),
  };
}

/** An entity as it is stored. Equal entities give equal rows, whatever the order of their lists. */
export function entityRow(entity: Entity, inLinks: number, anchors: number): EntityRow {
  const { id, name, description, types, popularity = null, url, wikidata, forbidden } = entity;
  const row: EntityRow = [
    id,
    name,
    description ?? "",
    [...new Set(types)].sort(),
    inLinks,
    popularity,
    url || null,
    anchors,
  ];
  const rare = {
    wikidata: wikidata || undefined,
    forbidden: forbidden?.length ? [...new Set(forbidden)].sort() : undefined,
  };
  if (rare.wikidata ?? rare.forbidden) row[8] = rare;
  return row;
}

export function entityOfRow([id, name, description, types, , popularity, url, , rare]: EntityRow): Entity & RareFields {
  return { id, name, description, types, popularity, url, ...rare };
}

/** Big-endian, so that keys sort as numbers do. */
export function entityKey(entity: number): Buffer {
  const key = Buffer.allocUnsafe(4);
  key.writeUInt32BE(entity);
  return key;
}

export function isStorable(key: string): boolean {
  return key !== "" && (key.length * 3 <= MAX_KEY_BYTES || Buffer.byteLength(key) <= MAX_KEY_BYTES);
}
