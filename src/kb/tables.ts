import type { Direction } from "../graph/link-graph.ts";
import { readNeighbours } from "./arrays.ts";
import { faultInSizes } from "./base-files.ts";
import { basePath, foldersOf, type Manifest } from "./manifest.ts";
import { growthOf, Overlay } from "./overlay.ts";
import {
  type EntityRow,
  entityKey,
  isStorable,
  openStore,
  type SpellingRow,
  type Store,
  type TableName,
} from "./store.ts";

const [QUOTE, BACKSLASH] = Buffer.from('"\\');

/** A version's rows as they are stored: those of its base, under its overlay. Nothing is cached. */
export class Tables {
  /** The folder of the base's files. */
  readonly base: string;
  readonly overlay: Overlay;
  readonly #store: Store;

  constructor(directory: string, manifest: Manifest) {
    for (const [, folder] of foldersOf(manifest)) {
      const fault = faultInSizes(basePath(directory, folder));
      if (fault) throw new Error(`${fault}; import or copy it again`);
    }
    const edits = manifest.parts?.edits;
    this.base = basePath(directory, manifest.base);
    this.overlay = edits ? Overlay.read(basePath(directory, edits)) : new Overlay(manifest.counts);
    this.#store = openStore(this.base, "read");
  }

  /** The number of every entity. */
  *numbers(): Iterable<number> {
    const { nodeCount, rows } = this.overlay;
    for (let number = 0; number < nodeCount; number++) if (rows.entities.get(number) !== null) yield number;
  }

  numberOf(id: string): number | undefined {
    return this.#read("ids", id);
  }

  /** Its `inLinks` are those of the base. */
  row(number: number): EntityRow {
    return this.#read("entities", number)!;
  }

  inLinks(number: number, row: EntityRow): number {
    return row[4] + growthOf(this.overlay.links.backward.get(number));
  }

  /** An entity's id and name alone, which is far quicker than its row where descriptions are long. */
  label(number: number): [id: string, name: string] {
    if (this.overlay.rows.entities.has(number)) return this.row(number).slice(0, 2) as [string, string];
    const row = this.#store.entities.getBinaryFast(entityKey(number))!;
    // Within a JSON string, each quote is escaped. So the fourth that is not ends the name.
    let end = 0;
    for (let quotes = 0; quotes < 4; end++) {
      if (row[end] === BACKSLASH) end++;
      else if (row[end] === QUOTE) quotes++;
    }
    return JSON.parse(`${row.toString("utf8", 0, end)}]`) as [string, string];
  }

  neighbours(direction: Direction, number: number): Uint32Array {
    return readNeighbours(this.base, this.overlay, direction, number);
  }

  spellings(key: string): SpellingRow[] {
    return this.#read("aliases", key) ?? [];
  }

  *allSpellings(): Iterable<SpellingRow> {
    const changed = this.overlay.rows.aliases;
    for (const { key, value } of this.#store.aliases.getRange()) {
      if (changed.size === 0 || !changed.has(key.toString())) yield* JSON.parse(value) as SpellingRow[];
    }
    for (const key of changed.keys()) yield* this.spellings(key as string);
  }

  /** The first match keys that begin with a prefix. One that an update has removed has no spellings. */
  keysFrom(prefix: string, limit: number): string[] {
    if (!isStorable(prefix)) return [];
    // No byte of UTF-8 is 255.
    const [start, end] = [Buffer.from(prefix), Buffer.concat([Buffer.from(prefix), Buffer.of(255)])];
    const changed = [...this.overlay.rows.aliases.keys()].map(String).filter((key) => key.startsWith(prefix));
    const keys = new Set([...changed, ...this.#store.aliases.getKeys({ start, end, limit }).map(String)]);
    return [...keys].sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))).slice(0, limit);
  }

  /** The match keys that the overlay adds to the base's. */
  newKeys(): string[] {
    const keys = [...this.overlay.rows.aliases].flatMap(([key, row]) => (row === null ? [] : (key as string)));
    return keys.filter((key) => !this.#store.aliases.doesExist(Buffer.from(key)));
  }

  /** The match keys of an entity's aliases, but for its own name's. */
  keysOf(number: number): string[] {
    return this.#read("keys", number) ?? [];
  }

  close(): Promise<void> {
    return this.#store.root.close();
  }

  #read<T>(table: TableName, key: string | number): T | undefined {
    let json = this.overlay.rows[table].get(key);
    if (json === undefined && (typeof key === "number" || isStorable(key)))
      json = this.#store[table].get(typeof key === "number" ? entityKey(key) : Buffer.from(key));
    return json ? (JSON.parse(json) as T) : undefined;
  }
}
