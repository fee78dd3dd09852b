import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { cachePath } from "../../models/cache.ts";
import { ModelError } from "../../models/error.ts";
import { messageOf } from "../errors.ts";

const BLOCK_ITEMS = 64;
/** How many blocks are shuffled together, and so are in memory at once. */
const MIXED_BLOCKS = 64;

function shuffle<T>(items: T[], random: () => number): T[] {
  for (let i = items.length - 1; i > 0; i--) {
    const other = Math.floor(random() * (i + 1));
    [items[i], items[other]] = [items[other], items[i]];
  }
  return items;
}

/** A list that is kept on disk, in blocks. The file is in the cache, as the temporary folder may itself be memory. */
export class Spill<T> {
  length = 0;
  readonly #offsets = [0];
  #pending: T[] = [];
  #file: number | undefined;

  push(item: T): void {
    this.length++;
    if (this.#pending.push(item) < BLOCK_ITEMS) return;
    const block = serialize(this.#pending);
    try {
      writeFileSync((this.#file ??= openNameless()), block);
    } catch (error) {
      throw new ModelError(
        `cannot keep the examples in ${cachePath()}; set SIXHOP_CACHE to a folder with room (${messageOf(error)})`,
      );
    }
    this.#offsets.push(this.#offsets.at(-1)! + block.length);
    this.#pending = [];
  }

  *[Symbol.iterator](): Iterator<T> {
    for (const block of this.#offsets.keys()) yield* this.#read(block);
  }

  /** Every item once. Blocks from all over the file are mixed, so that a sorted input is no harm. */
  *shuffled(random: () => number): Iterable<T> {
    const blocks = shuffle([...this.#offsets.keys()], random);
    for (let at = 0; at < blocks.length; at += MIXED_BLOCKS) {
      const items = blocks.slice(at, at + MIXED_BLOCKS).flatMap((block) => this.#read(block));
      yield* shuffle(items, random);
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #read(block: number): T[] {
    if (block === this.#offsets.length - 1) return this.#pending;
    const bytes = Buffer.allocUnsafe(this.#offsets[block + 1] - this.#offsets[block]);
    readSync(this.#file!, bytes, 0, bytes.length, this.#offsets[block]);
    return deserialize(bytes) as T[];
  }
}

/** Its name is removed at once, so that even a killed process leaves nothing behind. */
function openNameless(): number {
  mkdirSync(cachePath(), { recursive: true });
  const path = cachePath(`${randomUUID()}.spill`);
  const file = openSync(path, "wx+");
  unlinkSync(path);
  return file;
}
