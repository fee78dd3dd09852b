import type { Document, LinkedDocument } from "../src/documents/document.ts";
import type { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { Linker } from "../src/linker.ts";
import { EntityDirectory } from "../src/linking/directory.ts";
import type { LinkOptions } from "../src/linking/options.ts";
import { mapInOrder } from "../src/pool/in-order.ts";
import { BATCH_WORK, workOf } from "../src/pool/pool.ts";
import type { Settings } from "./settings.ts";

/** One request gives each thread so many batches at a time: enough to keep it busy, and few for others to wait behind. */
const BATCHES_AHEAD = 4;

/** One open version of the KB. */
export interface Version {
  kb: KnowledgeBase;
  linker: Linker;
  entities: EntityDirectory;
}

export function versionOf(kb: KnowledgeBase, threads: number): Version {
  return { kb, linker: Linker.offThread(kb, threads), entities: new EntityDirectory(kb) };
}

/** What one request works with. It stays on one version, and stops when its client has gone. */
export class Visit {
  readonly kb: KnowledgeBase;
  readonly entities: EntityDirectory;
  /** How many documents it has linked. */
  linked = 0;
  readonly #linker: Linker;
  readonly #settings: Settings;
  readonly #signal: AbortSignal;

  constructor({ kb, linker, entities }: Version, settings: Settings, signal: AbortSignal) {
    this.kb = kb;
    this.entities = entities;
    this.#linker = linker;
    this.#settings = settings;
    this.#signal = signal;
  }

  async link(
    document: Document,
    { profile = this.#settings.profile, ...options }: LinkOptions,
  ): Promise<LinkedDocument> {
    const linked = await this.#linker.link(document, { profile, ...options }, this.#signal);
    this.linked++;
    return linked;
  }

  /** Links a batch in its order, taking turns with other requests. */
  async map<Item, Result>(
    items: Item[],
    textOf: (item: Item) => string,
    link: (item: Item, place: number) => Promise<Result>,
  ): Promise<Result[]> {
    const results: Result[] = [];
    const ahead = this.#settings.threads * BATCHES_AHEAD * BATCH_WORK;
    for await (const result of mapInOrder(
      items.entries(),
      ([, item]) => workOf(textOf(item)),
      ([place, item]) => link(item, place),
      ahead,
    )) {
      this.#signal.throwIfAborted();
      results.push(result);
    }
    return results;
  }
}
