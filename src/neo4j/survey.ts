import { MAX_EXAMPLES, type OnProgress } from "../kb/build/report.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { countBelow } from "../text/offsets.ts";
import type { Connection } from "./connection.ts";
import { aliasItem, Digest, hash64, type Item, stampOf } from "./items.ts";
import { type Found, scanAliases, scanEntities } from "./scan.ts";

/** Tens of millions of hashes, at 8 bytes each. All are added before any is asked for. */
class HashSet {
  size = 0;
  #hashes = new BigInt64Array(1024);
  #isSorted = false;

  add(hash: bigint): void {
    if (this.size === this.#hashes.length) {
      const full = this.#hashes;
      this.#hashes = new BigInt64Array(this.size * 2);
      this.#hashes.set(full);
    }
    this.#hashes[this.size++] = hash;
  }

  has(hash: bigint): boolean {
    if (!this.#isSorted) this.#hashes = this.#hashes.slice(0, this.size).sort();
    this.#isSorted = true;
    return this.#hashes[countBelow(this.#hashes, hash)] === hash;
  }
}

/** What Neo4j holds of one kind of item. */
export class Holdings {
  /** The keys that the KB to push lacks. */
  readonly surplus: string[] = [];
  readonly #keys = new HashSet();
  readonly #stamps = new HashSet();

  get isEmpty(): boolean {
    return this.#keys.size === 0;
  }

  add(key: string, intactStamp: bigint | null, isWanted: boolean): void {
    this.#keys.add(hash64(key));
    if (intactStamp !== null) this.#stamps.add(intactStamp);
    if (!isWanted) this.surplus.push(key);
  }

  /** What it takes to bring an item to Neo4j. */
  stepFor(key: string, stamp: bigint | null): "none" | "create" | "update" {
    if (stamp !== null && this.#stamps.has(stamp)) return "none";
    if (!this.isEmpty && this.#keys.has(hash64(key))) return "update";
    return stamp === null ? "none" : "create";
  }
}

/** What a push finds in Neo4j before it writes. */
export class Survey {
  readonly entities = new Holdings();
  readonly links = new Holdings();
  readonly aliases = new Holdings();
  /** Of the graph as it is, and as its stamps say that sixhop left it. */
  readonly actual = new Digest();
  readonly stamped = new Digest();
  /** A few of the items that no longer fit their stamps. */
  readonly edited = new Set<string>();

  static async take(connection: Connection, kb: KnowledgeBase, onProgress: OnProgress): Promise<Survey> {
    const survey = new Survey();
    let seen = 0;
    for await (const batch of scanEntities(connection)) {
      for (const [entity, links] of batch) {
        const isWanted = kb.has(entity.item.key);
        survey.#note(survey.entities, entity, isWanted);
        survey.#note(survey.links, links, isWanted);
      }
      onProgress({ stage: "comparing", fraction: (seen += batch.length) / kb.manifest.counts.entities });
    }
    for await (const batch of scanAliases(connection)) {
      for (const alias of batch) {
        const spelling = kb.spellings(kb.folding.key(alias.item.key)).find(({ text }) => text === alias.item.key);
        survey.#note(survey.aliases, alias, spelling !== undefined && aliasItem(kb, spelling) !== undefined);
      }
    }
    return survey;
  }

  #note(holdings: Holdings, { item, stamp }: Found<Item>, isWanted: boolean): void {
    const actual = stampOf(item);
    if (actual === null && stamp === null) return;
    this.actual.add(actual);
    this.stamped.add(stamp);
    if (actual !== stamp && this.edited.size < MAX_EXAMPLES) this.edited.add(item.key);
    holdings.add(item.key, actual === stamp ? stamp : null, isWanted);
  }
}
