import { hash } from "node:crypto";
import { accessSync, constants, createReadStream, createWriteStream, existsSync, statSync } from "node:fs";
import { type FileHandle, open, realpath, rename, rm } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError, messageOf } from "../src/errors.ts";
import type { Bytes } from "../src/files/bytes.ts";
import type { RunState } from "./run.ts";

const witnessOf = (position: number, line: string | Buffer): string => `${position}:${hash("sha1", line)}`;

/** Where each of some lines begins, if the file reaches that far. */
async function lineOffsets(path: string, positions: number[]): Promise<Map<number, number>> {
  const wanted = new Set(positions);
  const offsets = new Map([[0, 0]]);
  let [position, base] = [0, 0];
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 }) as Bytes) {
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, end + 1)) {
      if (wanted.has(++position)) offsets.set(position, base + end + 1);
    }
    base += chunk.length;
  }
  return offsets;
}

async function* range(path: string, start: number, end: number): Bytes {
  if (end > start) yield* createReadStream(path, { start, end: end - 1, highWaterMark: 1 << 20 }) as Bytes;
}

/** A run's results on disk: line N is document N. Redis knows how many lines are safe, and one of them by its hash. */
export class OutputFile {
  readonly path: string;
  witness: string | undefined;
  #handle: FileHandle | undefined;
  #lines = 0;
  #size = 0;

  constructor(path: string) {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      throw new InputError("expected a plain file, which can be synced and resumed", { file: path });
    }
    this.path = resolve(path);
    try {
      accessSync(existsSync(path) ? path : dirname(this.path), constants.W_OK);
    } catch (error) {
      throw new InputError(`it cannot be written (${messageOf(error)})`, { file: path });
    }
  }

  /** Takes the file up after the results that Redis has released. Throws if it does not hold them. */
  async resume({ name, collected, witness, output }: RunState): Promise<void> {
    await this.close();
    [this.#lines, this.#size, this.witness] = [collected, 0, witness];
    if (collected === 0) return;
    const position = parseInt(witness ?? "0");
    const offsets = existsSync(this.path)
      ? await lineOffsets(this.path, [position, position + 1, collected])
      : undefined;
    const chunks: Buffer[] = [];
    if (offsets?.has(collected)) {
      this.#size = offsets.get(collected)!;
      for await (const chunk of range(this.path, offsets.get(position)!, offsets.get(position + 1)! - 1))
        chunks.push(chunk);
      if (witness ? witness === witnessOf(position, Buffer.concat(chunks)) : output === this.path) return;
    }
    throw new InputError(
      `it lacks the first ${collected} results of the run ${name}, which went to ${output}; ` +
        `give that file as it was, or start again after "sixhop remove ${name}"`,
      { file: this.path },
    );
  }

  /** Resolves once the lines are on disk. Whatever a killed collector wrote past the safe lines is cut off first. */
  async append(lines: string[]): Promise<void> {
    if (!this.#handle) {
      this.#handle = await open(this.path, constants.O_WRONLY | constants.O_CREAT);
      await this.#handle.truncate(this.#size);
    }
    const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(""));
    // At a given offset, so that a second collector on this file could only write the same bytes again.
    for (let written = 0; written < bytes.length; ) {
      written += (await this.#handle.write(bytes, written, bytes.length - written, this.#size + written)).bytesWritten;
    }
    await this.#handle.datasync();
    if ((await this.#handle.stat()).nlink === 0)
      throw new InputError("it was deleted during the run", { file: this.path });
    // A retry may replace an error record, so that is no witness.
    const last = lines.findLastIndex((line) => /"(mentions|mention_data)":\[/.test(line));
    if (last >= 0) this.witness = witnessOf(this.#lines + last, lines[last]);
    this.#lines += lines.length;
    this.#size += bytes.length;
  }

  /** Replaces some lines, in a copy that then takes the file's place. */
  async patch(patches: [position: number, line: string][]): Promise<void> {
    await this.close();
    const path = await realpath(this.path);
    const offsets = await lineOffsets(
      path,
      patches.flatMap(([position]) => [position, position + 1]),
    );
    async function* patched(size: number): AsyncIterable<Buffer | string> {
      let copied = 0;
      for (const [position, line] of patches.toSorted(([a], [b]) => a - b)) {
        yield* range(path, copied, offsets.get(position)!);
        yield `${line}\n`;
        copied = offsets.get(position + 1)!;
      }
      yield* range(path, copied, size);
    }
    const part = `${path}.part`;
    try {
      await pipeline(patched(this.#size), createWriteStream(part, { flush: true, mode: statSync(path).mode }));
      await rename(part, path);
    } finally {
      await rm(part, { force: true });
    }
    this.#size = statSync(path).size;
  }

  async close(): Promise<void> {
    await this.#handle?.close();
    this.#handle = undefined;
  }
}
