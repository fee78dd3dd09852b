import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describePlace, InputError, type Place } from "../errors.ts";
import {
  type Bytes,
  displayName,
  encodingsOf,
  extensionOf,
  peekText,
  readBytes,
  STDIN,
  statInput,
} from "../files/bytes.ts";
import type { TableOptions } from "../files/columns.ts";
import { readElements } from "../files/json-array.ts";
import { NOT_UTF8, parseJsonLine, readLines, readWhole } from "../files/lines.ts";
import { compareText } from "../text/names.ts";
import { formatOfLabels, fromCcks, isCcksRow } from "./ccks.ts";
import { checkDocument } from "./check.ts";
import type { Document, FailedDocument } from "./document.ts";
import type { CcksFormat, DocumentFormat } from "./formats.ts";

export interface DocumentOptions extends TableOptions {
  /** The default goes by each file's extension, else by how it begins. */
  format?: DocumentFormat;
  /** @internal For a queued run from before CCKS rows were known. */
  ignoresCcks?: boolean;
  /** @internal Where a command reads several lists of files: all of them, which say what `encoding` is meant for. */
  allFiles?: string[];
}

/** Far deeper, a document could be read but not written back. */
const MAX_DEPTH = 200;

const FORMATS = new Map<string | undefined, DocumentFormat>([
  ["jsonl", "jsonl"],
  ["ndjson", "jsonl"],
  ["json", "jsonl"],
  ["csv", "csv"],
  ["tsv", "csv"],
  ["txt", "text"],
  ["md", "text"],
]);

/** A document with where it came from, or why none could be read there. */
export type Entry = { place: Place; document: Document } | { failure: FailedDocument };

/** Turns bad input into the failure of that one document, with its place. Any other error is thrown on. */
export function failureOf(error: unknown, place: Place | undefined, value?: unknown): { failure: FailedDocument } {
  if (!(error instanceof InputError)) throw error;
  const message = place && !error.place ? `${describePlace(place)}: ${error.message}` : error.message;
  const fields = value as Partial<Document> | null | undefined;
  return { failure: { id: fields?.id ?? fields?.text_id, error: message } };
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith("."))
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap((item) => (item.isDirectory() ? filesUnder(join(folder, item.name)) : join(folder, item.name)));
}

/** The files that some paths name, with folders opened. Throws at once if one is missing. */
export function listFiles(paths: string[]): string[] {
  return paths.flatMap((path) => {
    if (path === STDIN || !statInput(path).isDirectory()) return path;
    const files = filesUnder(path);
    if (files.length === 0) throw new InputError("the folder holds no files", { file: path });
    return files;
  });
}

function nestsDeeper(value: unknown, depth: number): boolean {
  return (
    typeof value === "object" &&
    value !== null &&
    (depth === 0 || Object.values(value).some((inner) => nestsDeeper(inner, depth - 1)))
  );
}

function checkDepth(value: unknown): void {
  if (nestsDeeper(value, MAX_DEPTH)) throw new InputError(`its fields nest deeper than the limit of ${MAX_DEPTH}`);
}

const ownDocument = (value: unknown): Document => checkDocument(value, "codePoints");

/** A parsed JSON value that comes from no file. */
export function documentOfJson(value: unknown): Document {
  checkDepth(value);
  return isCcksRow(value) ? fromCcks(value, undefined) : ownDocument(value);
}

/** Reads a file's JSON values. Unless the user has named the format, CCKS rows are known by their fields. */
function jsonReader(named: DocumentFormat | undefined, head: string): (value: unknown) => Document {
  if (named === "jsonl") return ownDocument;
  if (named) return (value) => fromCcks(value, named as CcksFormat, true);
  const format = formatOfLabels(head);
  return (value) => (isCcksRow(value) ? fromCcks(value, format) : ownDocument(value));
}

function entryOf(place: Place, parse: () => unknown, read = ownDocument): Entry | undefined {
  let value: unknown;
  try {
    value = parse();
    checkDepth(value);
    return value === undefined ? undefined : { place, document: read(value) };
  } catch (error) {
    return failureOf(error, place, value);
  }
}

/** @internal The documents of JSON Lines or of one JSON array, as `head` tells. `read` checks each value. */
export async function* jsonEntries(
  head: string,
  bytes: Bytes,
  file: string,
  read: (value: unknown) => Document,
): AsyncIterable<Entry> {
  for await (const lines of (/^\[\s*\{/.test(head) ? readElements : readLines)(bytes, file)) {
    for (const line of lines) {
      const entry = entryOf(line.place, () => parseJsonLine(line), read);
      if (entry) yield entry;
    }
  }
}

/** Streams the documents of some files. A text file is one document, with its path as its id. */
export async function* readDocuments(
  files: string[],
  options: DocumentOptions = {},
  onRead?: (count: number) => void,
): AsyncIterable<Entry> {
  const encodingOf = encodingsOf(options.format ? [] : (options.allFiles ?? files), options.encoding, /json|txt|md/);
  for (const path of files) {
    const place = { file: displayName(path) };
    const id = path === STDIN ? undefined : path;
    try {
      if (path !== STDIN && statInput(path).isDirectory())
        throw new InputError("a link to a folder is not followed; name that folder", place);
      const [head, bytes] = await peekText(readBytes(path, { onRead, encoding: encodingOf(path) }), 4);
      const format = options.format ?? FORMATS.get(extensionOf(path)) ?? (/^\{\s*"/.test(head) ? "jsonl" : "text");
      if (format === "csv") {
        const { tableDocuments } = await import("./table-documents.ts");
        for await (const row of tableDocuments(bytes, place.file, options))
          yield row instanceof InputError ? failureOf(row, place) : entryOf(row.place, () => row.value)!;
        continue;
      }
      if (head.slice(0, 4).includes("\0")) throw new InputError(NOT_UTF8, place);
      if (format === "text") {
        yield { place, document: { id, text: await readWhole(bytes, place) } };
        continue;
      }
      yield* jsonEntries(head, bytes, place.file, jsonReader(options.ignoresCcks ? "jsonl" : options.format, head));
    } catch (error) {
      yield failureOf(error, place, { id });
    }
  }
}
