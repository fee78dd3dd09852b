import { variantsOf } from "../text/variants.ts";
import { VARIANTS_FILE } from "./arrays.ts";
import type { KbEntity, KnowledgeBase } from "./knowledge-base.ts";

/** More than any search takes, so that others can move up for those that an update has changed. */
export const MAX_ENTITIES_A_VARIANT = 48;

export const rangeCount = (pairs: number): number => (pairs >>> 2) + 1;
export const rangeOf = (hash: number, ranges: number): number => Math.floor(((hash >>> 0) / 2 ** 32) * ranges);

export const prominenceOf = ({ popularity, anchors }: KbEntity): number => popularity + anchors;

/** Finds the most prominent entities that have a variant of a name, at a cost that does not grow with the KB. */
export class VariantIndex {
  readonly #kb: KnowledgeBase;
  readonly #pairs: Int32Array;
  readonly #starts: Int32Array;
  /** The entities whose place in the base's index may be out of date, and an index of those. */
  readonly #changed: Set<number>;
  readonly #added = new Map<number, number[]>();

  constructor(kb: KnowledgeBase) {
    const file = kb.integers(VARIANTS_FILE);
    const count = file[file.length - 1];
    const { rows, links } = kb.tables.overlay;
    this.#kb = kb;
    this.#pairs = file.subarray(0, 2 * count);
    this.#starts = file.subarray(2 * count);
    this.#changed = new Set([...(rows.entities.keys() as Iterable<number>), ...links.backward.keys()]);
    for (const number of this.#changed) {
      if (rows.entities.get(number) === null) continue;
      for (const hash of variantsOf(kb.entity(number), kb.folding)) {
        if (!this.#added.get(hash)?.push(number)) this.#added.set(hash, [number]);
      }
    }
  }

  /** Quicker than `find`, for a hash that is most likely absent. */
  mayHave(hash: number): boolean {
    const range = rangeOf(hash, this.#starts.length - 1);
    for (let at = this.#starts[range]; at < this.#starts[range + 1]; at++)
      if (this.#pairs[2 * at] === hash) return true;
    return this.#added.size > 0 && this.#added.has(hash);
  }

  find(hash: number, limit: number): number[] {
    const range = rangeOf(hash, this.#starts.length - 1);
    const found: number[] = [];
    for (
      let at = 2 * this.#starts[range], end = 2 * this.#starts[range + 1];
      at < end && found.length < limit;
      at += 2
    ) {
      if (this.#pairs[at] === hash && !this.#changed.has(this.#pairs[at + 1])) found.push(this.#pairs[at + 1]);
    }
    const added = this.#added.size > 0 && this.#added.get(hash);
    if (!added) return found;
    const entities = [...found, ...added].map((number) => this.#kb.entity(number));
    entities.sort((a, b) => prominenceOf(b) - prominenceOf(a) || Buffer.compare(Buffer.from(a.id), Buffer.from(b.id)));
    return entities.slice(0, limit).map(({ number }) => number);
  }
}
