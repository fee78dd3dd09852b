import { hash, randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { parse, resolve } from "node:path";
import { checkDocument } from "../src/documents/check.ts";
import type { Document } from "../src/documents/document.ts";
import { type DocumentOptions, type Entry, failureOf, listFiles, readDocuments } from "../src/documents/read.ts";
import { InputError } from "../src/errors.ts";
import { STDIN } from "../src/files/bytes.ts";
import { FIRST_WITH_CCKS } from "./run.ts";

export type Documents = Iterable<string | Document> | AsyncIterable<string | Document>;

/** The documents of a run. */
export interface RunInput {
  files: string[];
  /** As a run of this queue format has them. */
  entries(queueFormat: number): AsyncIterable<Entry>;
  /** How much of it has been read, or 0 if that is not known. */
  fraction(): number;
  /** Whether `entries` can be read a second time. */
  isRepeatable: boolean;
  /** A name for the run. The same files with the same settings get the same one, so that a command resumes itself. */
  defaultName(settings: unknown): string;
}

const randomName = (): string => `run-${randomBytes(4).toString("hex")}`;

export function inputOfFiles(paths: string[], { format, columns, encoding }: DocumentOptions): RunInput {
  const files = listFiles(paths);
  const stats = files.map((file) => (file === STDIN ? undefined : statSync(file, { throwIfNoEntry: false })));
  const isRepeatable = files.length > 0 && stats.every((stat) => stat?.isFile());
  const totalBytes = stats.reduce((sum, stat) => sum + (stat?.size ?? 0), 0);
  let bytesRead = 0;
  return {
    files,
    isRepeatable,
    entries(queueFormat) {
      bytesRead = 0;
      const ignoresCcks = queueFormat < FIRST_WITH_CCKS;
      return readDocuments(files, { format, columns, encoding, ignoresCcks }, (count) => (bytesRead += count));
    },
    fraction: () => (isRepeatable ? bytesRead / totalBytes : 0),
    defaultName(settings) {
      if (!isRepeatable) return randomName();
      const states = files.map((file, i) => [resolve(file), stats[i]!.size, stats[i]!.mtimeMs]);
      const stem = /[\p{L}\p{N}][\p{L}\p{N}_-]{0,39}/u.exec(parse(resolve(paths[0])).name)?.[0] ?? "run";
      return `${stem}-${hash("sha256", JSON.stringify([states, format, settings, ...((columns ?? encoding) ? [columns, encoding] : [])])).slice(0, 8)}`;
    },
  };
}

export function inputOfDocuments(documents: Documents): RunInput {
  if (typeof documents === "string") throw new InputError("expected a list of texts or documents, found one text");
  let count = 0;
  async function* entries(): AsyncIterable<Entry> {
    count = 0;
    for await (const given of documents) {
      const place = { file: `document ${++count}` };
      try {
        yield { place, document: checkDocument(typeof given === "string" ? { text: given } : given, "indexes") };
      } catch (error) {
        yield failureOf(error, place, given);
      }
    }
  }
  const isRepeatable = Array.isArray(documents);
  return {
    files: [],
    entries,
    isRepeatable,
    fraction: () => (isRepeatable ? count / documents.length : 0),
    defaultName: randomName,
  };
}
