import { statSync } from "node:fs";
import type { Document, FailedDocument, LinkedDocument } from "../src/documents/document.ts";
import { type DocumentOptions, type Entry, failureOf, readDocuments } from "../src/documents/read.ts";
import { STDIN } from "../src/files/bytes.ts";
import { Linker } from "../src/linker.ts";
import { underTypes } from "../src/linking/mention-types.ts";
import type { LinkOptions } from "../src/linking/options.ts";
import type { Profile } from "../src/linking/profiles.ts";
import { mapInOrder } from "../src/pool/in-order.ts";
import { workOf } from "../src/pool/pool.ts";
import type { DocumentFlags } from "./options.ts";
import { type KbFlags, warn } from "./output.ts";
import { Progress } from "./progress.ts";

export interface LinkingFlags extends KbFlags, DocumentFlags {
  profile: Profile;
  detect?: boolean;
  minScore?: number;
  types?: string[];
  threads?: number;
}

export interface LinkingInput extends DocumentOptions {
  texts?: string[];
  files: string[];
  /** Whether the caller prints each result on the terminal, where a progress bar would be in its way. */
  printsResults?: boolean;
  /** What to link in place of a document as it was read. */
  prepare?: (document: Document) => Document;
}

export type Result = { document: Document; linked: LinkedDocument } | { failure: FailedDocument };

/** Links the input in order, with progress. Each bad document is reported, and makes the exit status 1. */
export async function* linkInput(
  { kb, threads }: { kb: string; threads?: number },
  input: LinkingInput,
  options: LinkOptions,
): AsyncIterable<Result> {
  const { texts = [], files, prepare = (same) => same } = input;
  const totalBytes = files.includes(STDIN)
    ? 0
    : files.reduce((sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
  const progress = new Progress();
  const onDownload = (model: string, fraction: number): void => progress.update(`downloading ${model}`, fraction);
  const linker = await Linker.open(kb, {
    threads,
    onDownload,
    onProgress: ({ stage, fraction }) => progress.update(stage, fraction),
  });
  let [bytesRead, documentsRead, documentsDone] = [0, 0, 0];
  let unmetTypes = options.types ?? [];

  async function* entries(): AsyncIterable<Entry> {
    for (const text of texts) yield { place: { file: "--text" }, document: { text } };
    yield* readDocuments(files, input, (count) => (bytesRead += count));
  }
  const link = async (entry: Entry): Promise<Result> => {
    documentsRead++;
    if ("failure" in entry) return entry;
    try {
      return { document: entry.document, linked: await linker.link(prepare(entry.document), options) };
    } catch (error) {
      return failureOf(error, entry.place, entry.document);
    }
  };

  try {
    for await (const result of mapInOrder(
      entries(),
      (entry) => workOf("document" in entry ? entry.document.text : ""),
      link,
    )) {
      if ("failure" in result || input.printsResults) progress.clear();
      if ("failure" in result) {
        warn(result.failure.error);
        process.exitCode = 1;
      } else unmetTypes = unmetTypes.filter((type) => underTypes(result.linked.mentions, [type]).length === 0);
      yield result;
      documentsDone++;
      const fraction = totalBytes > 0 ? (bytesRead / totalBytes) * (documentsDone / documentsRead) : undefined;
      if (!input.printsResults) progress.update(`${documentsDone} documents`, fraction);
    }
    progress.clear();
    if (unmetTypes.length > 0)
      warn(`no mention is under ${unmetTypes.join(" or ")}; "--types / --json" shows the types that they have`);
  } finally {
    progress.stop();
    await linker.close();
  }
}
