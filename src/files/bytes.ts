import { createReadStream, type Stats, statSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { codeOf, InputError, messageOf, type Place } from "../errors.ts";
import { Bzip2Error, bunzip2 } from "./bzip2.ts";

export type Bytes = AsyncIterable<Buffer>;

/** The file name that stands for standard input. */
export const STDIN = "-";

const MAX_PEEK_BYTES = 1 << 16;

/** A file that ends before its format says it should, as an interrupted download does. */
export class CutShortError extends InputError {
  constructor(place: Place, detail = "") {
    super(`the file is cut short${detail}`, place);
  }
}

export function displayName(path: string): string {
  return path === STDIN ? "(standard input)" : path;
}

export function statInput(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw new InputError(codeOf(error) === "ENOENT" ? "no such file" : messageOf(error), { file: path });
  }
}

/** The extension under any compression suffix, in lower case: `a.JSONL.gz` gives `jsonl`. */
export function extensionOf(path: string): string | undefined {
  return /\.(\w+)$/.exec(path.toLowerCase().replace(/\.(gz|bz2)$/, ""))?.[1];
}

/** Reads until `isEnough` or the end, and gives what it read beside the whole, unconsumed stream. */
async function peek(bytes: Bytes, isEnough: (head: Buffer) => boolean): Promise<[Buffer, Bytes]> {
  const rest = bytes[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  while (!isEnough(head)) {
    const next = await rest.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): Bytes {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return [head, whole()];
}

/** The first characters of a stream past any BOM and blank space, as Latin-1, beside the whole stream. */
export async function peekText(bytes: Bytes, length: number): Promise<[string, Bytes]> {
  const textOf = (head: Buffer): string =>
    head
      .toString("latin1")
      .replace(/^\xef\xbb\xbf/, "")
      .trimStart();
  const [head, whole] = await peek(bytes, (read) => textOf(read).length >= length || read.length > MAX_PEEK_BYTES);
  return [textOf(head).slice(0, MAX_PEEK_BYTES), whole];
}

export interface ReadOptions {
  /** Hears of the bytes taken from the file itself. */
  onRead?: (count: number) => void;
  /** Whether all that precedes a cut is wanted, at some cost in speed. */
  salvages?: boolean;
}

/** Streams a file or standard input, decompressed. */
export async function* readBytes(path: string, { onRead, salvages = false }: ReadOptions = {}): Bytes {
  async function* stored(): Bytes {
    const stream: Bytes = path === STDIN ? process.stdin : createReadStream(path, { highWaterMark: 1 << 18 });
    for await (const chunk of stream) {
      onRead?.(chunk.length);
      yield chunk;
    }
  }
  try {
    const [head, bytes] = await peek(stored(), (read) => read.length >= 10 || read.includes("\n"));
    const magic = head.toString("latin1", 0, 10);
    if (magic.startsWith("\x1f\x8b"))
      yield* pipeline(Readable.from(bytes), createGunzip({ chunkSize: 1 << 18 }), () => {});
    else if (/^BZh[1-9]1AY&SY/.test(magic)) yield* bunzip2(bytes, salvages);
    else yield* bytes;
  } catch (error) {
    const reason = messageOf(error);
    const place = { file: displayName(path) };
    // A decoder cannot always tell the one from the other.
    const isUndecodable = error instanceof Bzip2Error || codeOf(error)?.startsWith("Z_");
    throw isUndecodable ? new CutShortError(place, ` or damaged (${reason})`) : new InputError(reason, place);
  }
}
