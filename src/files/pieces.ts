import type { Bytes } from "./bytes.ts";

const PIECE_BYTES = 1 << 19;
const MAX_PIECE_BYTES = 64 << 20;

export function countOf(bytes: Buffer, mark: string | number): number {
  let count = 0;
  for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + 1)) count++;
  return count;
}

/** Cuts a stream into pieces of whole records, which threads can read side by side. */
export class Pieces {
  readonly #chunks: AsyncIterator<Buffer>;
  readonly #endOf: (bytes: Buffer) => number;
  #held: Buffer[] = [];
  #failure: unknown;

  /** `endOf` gives the end of the last whole record in some bytes, or 0. */
  constructor(bytes: Bytes, endOf: (bytes: Buffer) => number) {
    this.#chunks = bytes[Symbol.asyncIterator]();
    this.#endOf = endOf;
  }

  /** Stops short of the stream's end, or at a record too large to hold. */
  async *cut(): AsyncIterable<Buffer> {
    for (let size = 0, wanted = PIECE_BYTES; wanted <= MAX_PIECE_BYTES; ) {
      const next = await this.#chunks.next().catch((error: unknown) => void (this.#failure = error));
      if (!next || next.done) return;
      this.#held.push(next.value);
      if ((size += next.value.length) < wanted) continue;
      const bytes = Buffer.concat(this.#held);
      const end = this.#endOf(bytes);
      this.#held = [bytes.subarray(end)];
      size -= end;
      wanted = end > 0 ? PIECE_BYTES : wanted * 2;
      if (end > 0) yield bytes.subarray(0, end);
    }
  }

  /** What `cut` left. A failure of the stream is thrown here, after all the bytes that came before it. */
  async *rest(): Bytes {
    yield* this.#held.splice(0);
    if (this.#failure) throw this.#failure;
    yield* { [Symbol.asyncIterator]: () => this.#chunks };
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }
}
