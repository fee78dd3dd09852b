import { setImmediate } from "node:timers/promises";
import type { Document, LinkedDocument } from "../src/documents/document.ts";
import type { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { Linker } from "../src/linker.ts";
import { usableProfiles } from "../src/linking/cross/model.ts";
import { EntityDirectory } from "../src/linking/directory.ts";
import type { LinkOptions } from "../src/linking/options.ts";
import type { Profile } from "../src/linking/profiles.ts";
import { mapInOrder } from "../src/pool/in-order.ts";
import { BATCH_WORK, workOf } from "../src/pool/pool.ts";
import { HttpError } from "./errors.ts";
import type { Settings } from "./settings.ts";

/** One request gives each thread so many batches at a time: enough to keep it busy, and few for others to wait behind. */
const BATCHES_AHEAD = 4;

const ITEMS_A_TURN = 200;

/** Items that fail at once would never give up the thread. */
async function* inTurns<Item>(items: Item[]): AsyncIterable<[number, Item]> {
  for (const entry of items.entries()) {
    if ((entry[0] + 1) % ITEMS_A_TURN === 0) await setImmediate();
    yield entry;
  }
}

/** One open version of the KB. */
export interface Version {
  kb: KnowledgeBase;
  linker: Linker;
  entities: EntityDirectory;
  /** Those that need no more training. */
  profiles: Profile[];
}

export function versionOf(kb: KnowledgeBase, threads: number): Version {
  return { kb, linker: Linker.offThread(kb, threads), entities: new EntityDirectory(kb), profiles: usableProfiles(kb) };
}

/** What one request works with. It stays on one version, and stops when its client has gone. */
export class Visit {
  readonly kb: KnowledgeBase;
  readonly entities: EntityDirectory;
  readonly profiles: Profile[];
  /** How many documents it has linked. */
  linked = 0;
  readonly #linker: Linker;
  readonly #settings: Settings;
  readonly #signal: AbortSignal;

  constructor({ kb, linker, entities, profiles }: Version, settings: Settings, signal: AbortSignal) {
    this.kb = kb;
    this.entities = entities;
    this.profiles = profiles;
    this.#linker = linker;
    this.#settings = settings;
    this.#signal = signal;
  }

  /** The profile that a request names, else the server's. */
  profileOf({ profile = this.#settings.profile }: LinkOptions): Profile {
    if (this.profiles.includes(profile)) return profile;
    throw new HttpError(400, `profile: ${profile} needs "sixhop train FILE --kb KB --profile ${profile}" first`);
  }

  async link(document: Document, options: LinkOptions): Promise<LinkedDocument> {
    const linked = await this.#linker.link(document, { ...options, profile: this.profileOf(options) }, this.#signal);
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
      inTurns(items),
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
