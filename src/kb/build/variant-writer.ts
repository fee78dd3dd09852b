import { VARIANTS_FILE } from "../arrays.ts";
import { MAX_ENTITIES_A_VARIANT, rangeCount, rangeOf } from "../variant-index.ts";
import type { BaseWriter } from "./base-writer.ts";

/** Pairs are held and sorted by their hash's first bits, so that no array is ever copied whole. */
const SHARD_BITS = 6;

/** Gathers every entity's variants, and writes their index. */
export class VariantWriter {
  /** Each pair is a rank and a hash, which as a little-endian 64-bit number sorts by hash first. */
  readonly #shards = Array.from({ length: 1 << SHARD_BITS }, () => ({ pairs: new Int32Array(64), length: 0 }));
  readonly #entityOfRank: Int32Array;

  constructor(entityCount: number) {
    this.#entityOfRank = new Int32Array(entityCount);
  }

  /** `rank` is the entity's place by prominence, from 0. */
  add(entity: number, rank: number, hashes: number[]): void {
    this.#entityOfRank[rank] = entity;
    for (const hash of hashes) {
      const shard = this.#shards[hash >>> (32 - SHARD_BITS)];
      if (shard.length === shard.pairs.length) {
        const full = shard.pairs;
        (shard.pairs = new Int32Array(2 * Math.ceil(full.length * 0.65))).set(full);
      }
      shard.pairs[shard.length++] = rank;
      shard.pairs[shard.length++] = hash;
    }
  }

  write(base: BaseWriter): void {
    const ranges = rangeCount(this.#shards.reduce((sum, { length }) => sum + length / 2, 0));
    const starts = new Int32Array(ranges + 1);
    for (const { pairs, length } of this.#shards.splice(0)) {
      new BigUint64Array(pairs.buffer, 0, length / 2).sort();
      let kept = 0;
      for (let at = 0, run = 0, last = NaN; at < length; at += 2) {
        const [rank, hash] = [pairs[at], pairs[at + 1]];
        run = hash === last ? run + 1 : 1;
        last = hash;
        if (run > MAX_ENTITIES_A_VARIANT) continue;
        pairs[kept++] = hash;
        pairs[kept++] = this.#entityOfRank[rank];
        starts[rangeOf(hash, ranges) + 1]++;
      }
      base.appendIntegers(VARIANTS_FILE, pairs.subarray(0, kept));
    }
    for (let range = 0; range < ranges; range++) starts[range + 1] += starts[range];
    base.appendIntegers(VARIANTS_FILE, starts);
  }
}
