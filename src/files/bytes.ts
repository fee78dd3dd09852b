import { createReadStream, type Stats, statSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { codeOf, InputError, messageOf, type Place } from "../errors.ts";
import { BZIP2_MAGIC, Bzip2Error, bunzip2 } from "./bzip2.ts";
import { decoded as decodedText } from "./encoding.ts";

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

export const isTablePath = (path: string): boolean => /^[ct]sv$/.test(extensionOf(path) ?? "");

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

/** A place from which a file can be read again: its offset as stored, and once decompressed. */
export interface SeekPoint {
  stored: number;
  decoded: number;
}

/** A stream without its first bytes. */
export async function* skipping(bytes: Bytes, count: number): Bytes {
  for await (const chunk of bytes) {
    if (count < chunk.length) yield chunk.subarray(Math.max(0, count));
    count -= chunk.length;
  }
}

export interface ReadOptions {
  /** Hears of the bytes taken from the file itself. */
  onRead?: (count: number) => void;
  /** Whether all that precedes a cut is wanted, at some cost in speed. */
  salvages?: boolean;
  from?: SeekPoint;
  onSeekPoint?: (point: SeekPoint) => void;
  /** What the file is in, if not UTF-8. Such a file has no seek points. */
  encoding?: string;
}

/** Which files an encoding is meant for: all, but beside a CSV or TSV file not those whose extension matches `others`. */
export function encodingsOf(
  paths: string[],
  encoding: string | undefined,
  others: RegExp,
): (path: string) => string | undefined {
  const hasTables = paths.some(isTablePath);
  return (path) => (hasTables && others.test(extensionOf(path) ?? "") ? undefined : encoding);
}

/** Streams a file or standard input, decompressed and as UTF-8. */
export async function* readBytes(path: string, options: ReadOptions = {}): Bytes {
  if (options.encoding === undefined) return yield* decompressed(path, options);
  const bytes = decompressed(path, { ...options, onSeekPoint: undefined });
  for await (const text of decodedText(bytes, displayName(path), options.encoding)) yield Buffer.from(text);
}

async function* decompressed(path: string, options: ReadOptions): Bytes {
  const { onRead, salvages = false, from = { stored: 0, decoded: 0 }, onSeekPoint } = options;
  async function* stored(): Bytes {
    // A pipe takes no start, not even 0.
    const start = from.stored || undefined;
    const stream: Bytes = path === STDIN ? process.stdin : createReadStream(path, { highWaterMark: 1 << 18, start });
    for await (const chunk of stream) {
      onRead?.(chunk.length);
      yield chunk;
    }
  }
  try {
    const [head, bytes] = await peek(stored(), (read) => read.length >= 10 || read.includes("\n"));
    const magic = head.toString("latin1", 0, 10);
    let { decoded } = from;
    const onStream = (offset: number): void => onSeekPoint?.({ stored: from.stored + offset, decoded });
    const chunks: Bytes = magic.startsWith("\x1f\x8b")
      ? pipeline(Readable.from(bytes), createGunzip({ chunkSize: 1 << 18 }), () => {})
      : BZIP2_MAGIC.test(magic)
        ? bunzip2(bytes, salvages, onStream)
        : bytes;
    for await (const chunk of chunks) {
      if (chunks === bytes) onSeekPoint?.({ stored: decoded, decoded });
      decoded += chunk.length;
      yield chunk;
    }
  } catch (error) {
    const reason = messageOf(error);
    const place = { file: displayName(path) };
    // A decoder cannot always tell the one from the other.
    const isUndecodable = error instanceof Bzip2Error || codeOf(error)?.startsWith("Z_");
    throw isUndecodable ? new CutShortError(place, ` or damaged (${reason})`) : new InputError(reason, place);
  }
}
