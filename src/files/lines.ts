import { InputError, messageOf, type Place } from "../errors.ts";
import type { Bytes } from "./bytes.ts";
import { ENCODING_ADVICE } from "./encoding.ts";
import { parseJson } from "./json.ts";

export const MAX_LINE_BYTES = 64 << 20;
export const NOT_UTF8 = `not UTF-8 text; save the file as UTF-8, ${ENCODING_ADVICE}`;
export const CR_ALONE = "its lines end in CR alone; save it with LF or CRLF";

const NEWLINE = 0x0a;
const utf8 = new TextDecoder("utf-8", { fatal: true });

export interface Line {
  /** Null for a line over the limit, which is never held in memory. */
  bytes: Buffer | null;
  place: Place;
  /** Set on a last line with no line break. */
  isUnfinished?: boolean;
  /** Set on an object of a JSON array, which may have many lines. */
  isElement?: boolean;
}

/** Splits a stream into lines, and yields those of each chunk together. */
export async function* readLines(bytes: Bytes, file: string, linesBefore = 0): AsyncIterable<Line[]> {
  let pieces: Buffer[] = [];
  let size = 0;
  let line = linesBefore;
  const add = (piece: Buffer): void => {
    size += piece.length;
    if (size <= MAX_LINE_BYTES) pieces.push(piece);
  };
  const finish = (): Line => {
    const whole = size > MAX_LINE_BYTES ? null : pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
    pieces = [];
    size = 0;
    return { bytes: whole, place: { file, line: ++line } };
  };
  for await (const chunk of bytes) {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      lines.push(finish());
      start = end + 1;
    }
    if (start < chunk.length) add(chunk.subarray(start));
    yield lines;
  }
  if (size > 0) yield [{ ...finish(), isUnfinished: true }];
}

export function decodeText(bytes: Buffer, place: Place): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new InputError(NOT_UTF8, place);
  }
}

export function lineText({ bytes, place }: Line): string {
  if (!bytes) throw new InputError(`the line is over the limit of ${MAX_LINE_BYTES >> 20} MB`, place);
  return decodeText(bytes, place);
}

/** A file that is one document. */
export async function readWhole(bytes: Bytes, place: Place): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > MAX_LINE_BYTES)
      throw new InputError(`over the limit of ${MAX_LINE_BYTES >> 20} MB; split the document`, place);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), place);
}

/** The JSON value on a line, or undefined for a blank line. */
export function parseJsonLine(line: Line): unknown {
  const { place, isElement } = line;
  const text = lineText(line).trim();
  if (text === "") return undefined;
  try {
    return parseJson(text);
  } catch (error) {
    const cause = /\}\r(?!\n)/.test(text) ? CR_ALONE : messageOf(error);
    throw new InputError(`${isElement ? "malformed JSON" : "expected one JSON object on each line"} (${cause})`, place);
  }
}
