import { resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { KbError, messageOf } from "../errors.ts";
import type { LinkGraph } from "../graph/link-graph.ts";
import { Folding, keyWords } from "../text/fold.ts";
import { PhraseTable } from "../text/phrase-table.ts";
import type { Words } from "../text/words.ts";
import { PHRASES_FILE, readAdjacency, readIntegers, TERMS_FILE, VARIANTS_FILE } from "./arrays.ts";
import { CountTable } from "./count-table.ts";
import { lease } from "./leases.ts";
import { foldersOf, type Manifest, readManifest } from "./manifest.ts";
import { ORIGIN, type RareFields, type SpellingRow } from "./store.ts";
import { sweepIfIdle } from "./sweep.ts";
import { Tables } from "./tables.ts";

const CACHE_SIZE = 50_000;

export interface KbEntity extends RareFields {
  /** Its node in the link graph. It changes with the KB's version, so no result may depend on it. */
  number: number;
  id: string;
  name: string;
  description: string;
  types: string[];
  /** As given, or else the number of in-links. */
  popularity: number;
  isPopularityGiven: boolean;
  /** The sum of its aliases' counts. */
  anchors: number;
  url: string | null;
}

export interface Sense {
  entity: number;
  /** How often the spelling is a link to the entity. */
  count: number;
  /** Whether the spelling is only the entity's name without its qualifier. */
  isShortened: boolean;
}

/** One way to write a match key, and how it is used. */
export interface SpellingUse {
  text: string;
  /** How often the text appears, linked or not, where the KB knows. */
  occurrences: number | null;
  /** How often it is a link, to any entity. */
  links: number;
}

export interface Spelling extends SpellingUse {
  senses: Sense[];
}

/** What another thread needs to read the same version without loading its arrays again. */
export interface SharedKb {
  directory: string;
  manifest: Manifest;
  graph?: LinkGraph;
  /** Flat files, by name. */
  files?: Record<string, Int32Array>;
}

const folderNames = (manifest: Manifest): string[] => foldersOf(manifest).map(([, folder]) => folder);

/** The one reader of a KB directory. It stays on the version that it opened. */
export class KnowledgeBase {
  readonly manifest: Manifest;
  readonly folding: Folding;
  /** For scans, which would only flush the caches. */
  readonly tables: Tables;
  readonly #shared: SharedKb;
  readonly #release: (() => void) | undefined;
  readonly #entities = new LRUCache<number, KbEntity>({ max: CACHE_SIZE });
  readonly #ids = new LRUCache<string, number>({ max: CACHE_SIZE });
  #phrases: PhraseTable[] | undefined;
  #terms: CountTable | undefined;

  constructor(shared: SharedKb, release?: () => void) {
    this.manifest = shared.manifest;
    this.folding = new Folding(shared.manifest.language);
    this.#shared = shared;
    this.#release = release;
    try {
      this.tables = new Tables(shared.directory, shared.manifest);
    } catch (error) {
      release?.();
      throw new KbError(`cannot open the KB in ${shared.directory}: ${messageOf(error)}`);
    }
  }

  static open(directory: string): KnowledgeBase {
    for (;;) {
      const manifest = readManifest(directory);
      const release = lease(resolve(directory), folderNames(manifest));
      // A writer may have replaced and removed the folders before the leases were written.
      if (isCurrent(directory, manifest))
        return new KnowledgeBase({ directory: resolve(directory), manifest }, release);
      release();
    }
  }

  /** Runs some work on a KB, and closes it. Given as `SharedKb`, the version need not be the current one. */
  static async using<T>(source: string | SharedKb, work: (kb: KnowledgeBase) => T | Promise<T>): Promise<T> {
    const kb = typeof source === "string" ? KnowledgeBase.open(source) : new KnowledgeBase(source);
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
    const { base, overlay } = this.tables;
    return (this.#shared.graph ??= {
      nodeCount: overlay.nodeCount,
      forward: readAdjacency(base, overlay, "forward"),
      backward: readAdjacency(base, overlay, "backward"),
    });
  }

  share(): SharedKb {
    for (const file of [PHRASES_FILE, TERMS_FILE, VARIANTS_FILE]) this.integers(file);
    return { ...this.#shared, graph: this.graph };
  }

  /** One of the base's flat files. */
  integers(file: string): Int32Array {
    return ((this.#shared.files ??= {})[file] ??= readIntegers(this.tables.base, file));
  }

  /** Reports every run of folded words that may be a match key, in no fixed order. */
  scanKeys(words: Words, onMatch: (first: number, last: number) => void): void {
    if (!this.#phrases) {
      const keys = this.tables.newKeys().map(keyWords);
      const added = PhraseTable.sizedFor(keys.reduce((sum, { starts }) => sum + starts.length, 0));
      for (const key of keys) added.add(key);
      this.#phrases = [new PhraseTable(this.integers(PHRASES_FILE)), ...(keys.length > 0 ? [added] : [])];
    }
    for (const table of this.#phrases) table.scan(words, onMatch);
  }

  entity(number: number): KbEntity {
    let entity = this.#entities.get(number);
    if (!entity) {
      const row = this.tables.row(number);
      const [id, name, description, types, , given, url, anchors, rare] = row;
      entity = {
        number,
        id,
        name,
        description,
        types,
        popularity: given ?? this.tables.inLinks(number, row),
        isPopularityGiven: given !== null,
        anchors,
        url,
        ...rare,
      };
      this.#entities.set(number, entity);
    }
    return entity;
  }

  /** Whether an entity has this id. */
  has(id: string): boolean {
    return this.tables.numberOf(id) !== undefined;
  }

  entityById(id: string): KbEntity | undefined {
    let number = this.#ids.get(id);
    if (number === undefined) {
      number = this.tables.numberOf(id);
      this.#ids.set(id, number);
    }
    return number === undefined ? undefined : this.entity(number);
  }

  /** The aliases that fold to a match key. */
  spellings(key: string): Spelling[] {
    return this.tables.spellings(key).map(spellingOf);
  }

  /** How many entities have a term in their name or description; 1 for a term that none has. */
  documentFrequency(term: number): number {
    const changes = this.tables.overlay.terms;
    this.#terms ??= new CountTable(this.integers(TERMS_FILE));
    return this.#terms.count(term) + (changes.size > 0 ? (changes.get(term) ?? 0) : 0) || 1;
  }

  async close(): Promise<void> {
    await this.tables.close();
    if (!this.#release) return;
    this.#release();
    if (!isCurrent(this.directory, this.manifest)) await sweepIfIdle(this.directory);
  }
}

function isCurrent(directory: string, manifest: Manifest): boolean {
  try {
    return String(folderNames(readManifest(directory))) === String(folderNames(manifest));
  } catch {
    return false;
  }
}

export function spellingOf([text, occurrences, senses]: SpellingRow): Spelling {
  return {
    text,
    occurrences,
    links: senses.reduce((sum, sense) => sum + sense[1], 0),
    senses: senses.map(([entity, count, origin]) => ({ entity, count, isShortened: origin === ORIGIN.shortened })),
  };
}
