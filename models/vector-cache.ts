import { createHash } from "node:crypto";
import { open, type RootDatabase } from "lmdb";
import { cachePath } from "./cache.ts";
import type { Encoder } from "./encoder.ts";
import { normalised } from "./vectors.ts";

/** An encoder's vectors on disk, a byte a number, keyed by their text. Threads and processes share it. */
export class VectorCache {
  readonly #encoder: Encoder;
  readonly #store: RootDatabase<Buffer, Buffer>;
  readonly #unsaved = new Map<string, Buffer>();

  constructor(encoder: Encoder) {
    this.#encoder = encoder;
    this.#store = open({ path: cachePath("vectors", `${encoder.key}.mdb`), keyEncoding: "binary", encoding: "binary" });
  }

  /** As `Encoder.embed`. A new vector is rounded as stored before its first use, so no result depends on the cache. */
  async embed(text: string, maxTokens: number): Promise<Float32Array> {
    const key = createHash("sha256").update(`${maxTokens} ${text}`).digest().subarray(0, 16);
    let bytes = this.#unsaved.get(key.toString("hex")) ?? this.#store.getBinary(key);
    if (!bytes) {
      const vector = await this.#encoder.embed(text, maxTokens);
      const scale = 127 / (vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1);
      bytes = Buffer.from(Int8Array.from(vector, (value) => Math.round(value * scale)).buffer);
      this.#unsaved.set(key.toString("hex"), bytes);
    }
    return normalised(new Float32Array(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length)));
  }

  /** Writes the new vectors, in one transaction, and gives their number. */
  save(): number {
    const count = this.#unsaved.size;
    if (count === 0) return 0;
    this.#store.transactionSync(() => {
      for (const [key, bytes] of this.#unsaved) this.#store.putSync(Buffer.from(key, "hex"), bytes);
    });
    this.#unsaved.clear();
    return count;
  }

  async close(): Promise<void> {
    this.save();
    await this.#store.close();
  }
}
