import { resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { KbError, messageOf } from "../errors.ts";
import type { LinkGraph } from "../graph/link-graph.ts";
import { Folding } from "../text/fold.ts";
import { PhraseTable } from "../text/phrase-table.ts";
import { readGraph, readPhraseSlots } from "./arrays.ts";
import { faultInSizes } from "./base-files.ts";
import { lease } from "./leases.ts";
import { basePath, type Manifest, readManifest } from "./manifest.ts";
import {
  type EntityRow,
  entityKey,
  isStorable,
  ORIGIN,
  openStore,
  type SpellingRow,
  type Store,
  type Table,
} from "./store.ts";

const CACHE_SIZE = 50_000;
const [QUOTE, BACKSLASH] = Buffer.from('"\\');

export interface KbEntity {
  /** Its node in the link graph. It changes with the KB's version, so no result may depend on it. */
  number: number;
  id: string;
  name: string;
  description: string;
  types: string[];
  /** As imported, else the number of in-links. */
  popularity: number;
  url: string | null;
}

export interface Sense {
  entity: number;
  /** How often the spelling is a link to the entity. */
  count: number;
  /** Whether the spelling is only the entity's name without its qualifier. */
  isShortened: boolean;
}

/** One way to write a match key. */
export interface Spelling {
  text: string;
  /** How often the text appears, linked or not, where the KB knows. */
  occurrences: number | null;
  senses: Sense[];
}

/** What another thread needs to read the same version without loading its arrays again. */
export interface SharedKb {
  directory: string;
  manifest: Manifest;
  graph?: LinkGraph;
  phraseSlots?: Int32Array;
}

/** The one reader of a KB directory. It stays on the version that it opened. */
export class KnowledgeBase {
  readonly manifest: Manifest;
  readonly folding: Folding;
  readonly #shared: SharedKb;
  /** The folder of its files. */
  readonly base: string;
  readonly #store: Store;
  readonly #release: () => void;
  readonly #entities = new LRUCache<number, KbEntity>({ max: CACHE_SIZE });
  readonly #ids = new LRUCache<string, number>({ max: CACHE_SIZE });

  constructor(shared: SharedKb, release: () => void = () => {}) {
    this.manifest = shared.manifest;
    this.folding = new Folding(shared.manifest.language);
    this.#shared = shared;
    this.base = basePath(shared.directory, shared.manifest.base);
    this.#release = release;
    try {
      const fault = faultInSizes(this.base);
      if (fault) throw new Error(`${fault}; import or copy it again`);
      this.#store = openStore(this.base, "read");
    } catch (error) {
      release();
      throw new KbError(`cannot open the KB in ${shared.directory}: ${messageOf(error)}`);
    }
  }

  static open(directory: string): KnowledgeBase {
    for (;;) {
      const manifest = readManifest(directory);
      const release = lease(resolve(directory), manifest.base);
      // An import may have replaced and removed the base before the lease was written.
      if (readManifest(directory).base === manifest.base) {
        return new KnowledgeBase({ directory: resolve(directory), manifest }, release);
      }
      release();
    }
  }

  /** Runs some work on a KB, and closes it. */
  static async using<T>(directory: string, work: (kb: KnowledgeBase) => T | Promise<T>): Promise<T> {
    const kb = KnowledgeBase.open(directory);
    try {
      return await work(kb);
    } finally {
      await kb.close();
    }
  }

  get directory(): string {
    return this.#shared.directory;
  }

  get graph(): LinkGraph {
    return (this.#shared.graph ??= readGraph(this.base, this.manifest.counts));
  }

  /** Every match key, for finding them in folded text. */
  get phrases(): PhraseTable {
    return new PhraseTable((this.#shared.phraseSlots ??= readPhraseSlots(this.base)));
  }

  share(): SharedKb {
    return { ...this.#shared, graph: this.graph, phraseSlots: this.phrases.slots };
  }

  entity(number: number): KbEntity {
    let entity = this.#entities.get(number);
    if (!entity) {
      const [id, name, description, types, inLinks, popularity, url] = this.row(number);
      entity = { number, id, name, description, types, popularity: popularity ?? inLinks, url };
      this.#entities.set(number, entity);
    }
    return entity;
  }

  /** An entity as it is stored. It passes the cache by, which suits a scan of them all. */
  row(number: number): EntityRow {
    return JSON.parse(this.#store.entities.get(entityKey(number))!) as EntityRow;
  }

  /** An entity's id and name alone, which is far quicker than its row where descriptions are long. */
  label(number: number): [id: string, name: string] {
    const row = this.#store.entities.getBinaryFast(entityKey(number))!;
    // Within a JSON string, each quote is escaped. So the fourth that is not ends the name.
    let end = 0;
    for (let quotes = 0; quotes < 4; end++) {
      if (row[end] === BACKSLASH) end++;
      else if (row[end] === QUOTE) quotes++;
    }
    return JSON.parse(`${row.toString("utf8", 0, end)}]`) as [string, string];
  }

  /** Whether an entity has this id. */
  has(id: string): boolean {
    return read<number>(this.#store.ids, id) !== undefined;
  }

  entityById(id: string): KbEntity | undefined {
    let number = this.#ids.get(id);
    if (number === undefined) {
      number = read<number>(this.#store.ids, id);
      this.#ids.set(id, number);
    }
    return number === undefined ? undefined : this.entity(number);
  }

  /** The aliases that fold to a match key. */
  spellings(key: string): Spelling[] {
    return (read<SpellingRow[]>(this.#store.aliases, key) ?? []).map(spellingOf);
  }

  /** Every alias, by match key. */
  *allSpellings(): Iterable<Spelling> {
    for (const { value } of this.#store.aliases.getRange()) yield* (JSON.parse(value) as SpellingRow[]).map(spellingOf);
  }

  /** How many entities have a term in their name or description; 1 for a term that none has. */
  documentFrequency(term: string): number {
    return read<number>(this.#store.terms, term) ?? 1;
  }

  async close(): Promise<void> {
    await this.#store.root.close();
    this.#release();
  }
}

function spellingOf([text, occurrences, senses]: SpellingRow): Spelling {
  return {
    text,
    occurrences,
    senses: senses.map(([entity, count, origin]) => ({ entity, count, isShortened: origin === ORIGIN.shortened })),
  };
}

function read<T>(table: Table, key: string): T | undefined {
  const json = isStorable(key) ? table.get(Buffer.from(key)) : undefined;
  return json === undefined ? undefined : (JSON.parse(json) as T);
}
