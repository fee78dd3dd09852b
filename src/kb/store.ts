// The layout of a base's LMDB file, which its writer and its reader share.
import { join } from "node:path";
import { type Database, open, type RootDatabase } from "lmdb";

/** LMDB takes keys of up to 1,978 bytes. */
export const MAX_KEY_BYTES = 1900;

export type EntityRow = [
  id: string,
  name: string,
  description: string,
  types: string[],
  inLinks: number,
  popularity: number | null,
  url: string | null,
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
  /** Term to the number of entities whose text has it, where that is over 1. */
  terms: Table;
}

export function openStore(base: string, access: "read" | "write"): Store {
  const path = join(base, "store.mdb");
  // A writer syncs once, at the end: nobody reads a base before it is whole.
  const root = open(access === "read" ? { path, readOnly: true } : { path, noSync: true });
  const table = (name: string): Table => root.openDB({ name, keyEncoding: "binary", encoding: "string" });
  return { root, entities: table("entities"), ids: table("ids"), aliases: table("aliases"), terms: table("terms") };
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
