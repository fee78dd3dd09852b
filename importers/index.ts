import { z } from "zod";
import { InputError } from "../src/errors.ts";
import { CutShortError, displayName, peekText, readBytes, STDIN, statInput } from "../src/files/bytes.ts";
import { NOT_UTF8 } from "../src/files/lines.ts";
import { validate } from "../src/files/schema.ts";
import { type BuildOptions, buildKb, type RecordSource } from "../src/kb/build/build.ts";
import { type ImportReport, Omissions } from "../src/kb/build/report.ts";
import type { KbRecord } from "../src/kb/records.ts";
import type { PushReport } from "../src/neo4j/push.ts";
import { kindOf } from "../src/sources/source.ts";
import { languageOfTag } from "../src/text/language.ts";
import type { Importer } from "./importer.ts";
import { jsonl } from "./jsonl.ts";
import { mediawiki } from "./mediawiki/index.ts";

export type { ImportProgress, ImportReport, Omission } from "../src/kb/build/report.ts";

const IMPORTERS = new Map<string, Importer>(Object.entries({ jsonl, mediawiki }));

export interface ImportOptions extends BuildOptions {
  /** `jsonl` or `mediawiki`. Without it, each file's first characters tell. */
  format?: string;
  /** Keep what a file that is cut short holds, instead of failing. */
  allowPartial?: boolean;
  /** With a Neo4j URL as the KB: overwrite edits that were made there. */
  force?: boolean;
}

const argumentsSchema = z.object({
  paths: z.array(z.string()).min(1),
  kb: z.string(),
  options: z.partialRecord(
    z.enum(["language", "encoder", "format", "allowPartial", "force", "onProgress"]),
    z.unknown(),
  ),
});

function recognise(head: string, file: string): Importer {
  const importer = [...IMPORTERS.values()].find((candidate) => candidate.recognises(head));
  if (importer) return importer;
  if (head === "") throw new InputError("the file is empty", { file });
  if (head.includes("\0")) throw new InputError(`${NOT_UTF8}, plain or compressed with gzip or bzip2`, { file });
  const found = JSON.stringify(Buffer.from(head, "latin1").toString().slice(0, 30));
  throw new InputError(`expected JSON Lines (one entity a line) or MediaWiki XML, found ${found}`, { file });
}

function sizeOf(path: string): number {
  if (path === STDIN) return 0;
  const stats = statInput(path);
  if (stats.isDirectory()) throw new InputError("this is a folder; name the files in it", { file: path });
  return stats.size;
}

/**
 * Imports files, plain or compressed, into a KB directory or Neo4j. They replace its current version, in one step.
 *
 * @example
 * const { manifest } = await importFiles(["entities.jsonl"], "kb", { encoder: "none" });
 */
export async function importFiles(
  paths: string[],
  kb: string,
  options: ImportOptions = {},
): Promise<ImportReport & { pushed?: PushReport }> {
  validate(argumentsSchema, { paths, kb, options });
  const { format, allowPartial, onProgress } = options;
  const chosen = format === undefined ? undefined : IMPORTERS.get(format);
  if (format !== undefined && !chosen) {
    throw new InputError(`expected the format ${[...IMPORTERS.keys()].join(" or ")}, found "${format}"`);
  }
  const totalBytes = paths.reduce((sum, path) => sum + sizeOf(path), 0);
  const omissions = new Omissions();
  let bytesRead = 0;
  const onRead = (count: number): void =>
    onProgress?.({ stage: "reading", fraction: totalBytes > 0 ? (bytesRead += count) / totalBytes : undefined });
  const declareLanguage = (tag: string): void => void (source.language ??= languageOfTag(tag));

  async function* batches(): AsyncIterable<KbRecord[]> {
    for (const path of paths) {
      const name = displayName(path);
      try {
        const [head, bytes] = await peekText(readBytes(path, { onRead, salvages: allowPartial }), 64);
        yield* (chosen ?? recognise(head, name)).read({ name, bytes, omissions, declareLanguage });
      } catch (error) {
        if (!(error instanceof CutShortError)) throw error;
        if (!allowPartial)
          throw new InputError(`${error.message}; fetch it again, or keep what it holds with --allow-partial`);
        omissions.add("ends of files that are cut short", name);
      }
    }
  }

  const source: RecordSource = { batches: batches(), omissions };
  const build = (directory: string): Promise<ImportReport> => buildKb(source, directory, options);
  const kind = kindOf(kb);
  if (kind === "pack")
    throw new InputError("expected a directory or a Neo4j URL to import into, found a file or a pack's URL");
  return kind === "neo4j"
    ? (await import("../src/sources/cached-graph.ts")).buildIntoGraph(kb, build, options)
    : build(kb);
}
