import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { z } from "zod";
import { InputError } from "../src/errors.ts";
import { STDIN, statInput } from "../src/files/bytes.ts";
import { type FieldOptions, fieldOptionsSchema } from "../src/files/columns.ts";
import { validate } from "../src/files/schema.ts";
import { type BuildOptions, buildKb } from "../src/kb/build/build.ts";
import { type ImportReport, Omissions } from "../src/kb/build/report.ts";
import type { RecordSource } from "../src/kb/build/source.ts";
import { nameOf } from "../src/kb/manifest.ts";
import type { PushReport } from "../src/neo4j/push.ts";
import { kindOf } from "../src/sources/source.ts";
import { version } from "../src/version.ts";
import { FORMATS, type Format } from "./formats.ts";
import { withFoldersOpened } from "./inputs.ts";
import { Reading } from "./reading.ts";

/** More threads than this wait for the one that cuts the files, and each takes memory. */
const MAX_THREADS = 12;

export interface ImportOptions extends BuildOptions, FieldOptions {
  /** `jsonl`, `json`, `csv`, `mediawiki`, `wikidata`, `ccks`, `ccks-array`, `baike`, `cndbpedia` or `ownthink`. Without it, each file's first characters tell. */
  format?: string;
  /** Keep what a file that is cut short holds, instead of failing. */
  allowPartial?: boolean;
  /** With a Neo4j URL as the KB: overwrite edits that were made there. */
  force?: boolean;
}

export interface ImportResult extends ImportReport {
  /** Set if it went on from one that was killed. */
  isResumed?: boolean;
  pushed?: PushReport;
}

const argumentsSchema = z.object({
  paths: z.array(z.string()).min(1),
  kb: z.string(),
  options: z
    .strictObject({
      ...fieldOptionsSchema.shape,
      language: z.string(),
      encoder: z.string(),
      format: z.enum(FORMATS, { error: ({ input }) => `expected ${FORMATS.join(", ")}; found "${String(input)}"` }),
      top: z.int().positive(),
      classes: z.array(z.string().regex(/^Q\d+$/, "expected a Wikidata id such as Q5")).min(1),
      threads: z.int().positive(),
      allowPartial: z.boolean(),
      discardEdits: z.boolean(),
      force: z.boolean(),
      onProgress: z.unknown(),
    })
    .partial(),
});

/** A file's size and the time of its last change; nothing for a pipe, which cannot be read again. */
function stateOf(path: string): { size: number; mtimeMs: number } | undefined {
  const stats = path === STDIN ? undefined : statInput(path);
  if (stats?.isDirectory())
    throw new InputError("a link to a folder is not followed; name that folder", { file: path });
  return stats?.isFile() ? { size: stats.size, mtimeMs: stats.mtimeMs } : undefined;
}

/**
 * Imports files, plain or compressed, and folders of saved pages into a KB directory or Neo4j. They replace its current version, in one step.
 *
 * @example
 * const { manifest } = await importFiles(["entities.jsonl"], "kb", { encoder: "none" });
 */
export async function importFiles(given: string[], kb: string, options: ImportOptions = {}): Promise<ImportResult> {
  validate(argumentsSchema, { paths: given, kb, options });
  const omissions = new Omissions();
  const paths = withFoldersOpened(given, omissions);
  const { format, allowPartial, columns, encoding, listSeparator, onProgress } = options;
  const threads = options.threads ?? Math.min(availableParallelism(), MAX_THREADS);
  const states = paths.map(stateOf);
  const settings = { columns, encoding, listSeparator, language: options.language };
  const files = paths.map((path, i): [string, number] => [path, states[i]?.size ?? 0]);
  const key = nameOf(
    version,
    paths.map((path) => resolve(path)),
    states,
    format,
    allowPartial,
    settings,
  );

  async function build(directory: string, kept?: Partial<RecordSource>): Promise<ImportResult> {
    let isResumed: true | undefined;
    const source: RecordSource = {
      ...kept,
      omissions,
      resumeKey: states.every(Boolean) ? key : undefined,
      async stage(folder) {
        const reading = new Reading(folder, {
          files,
          format: format as Format | undefined,
          allowPartial,
          settings,
          threads,
          onProgress,
        });
        isResumed = reading.isResumed || undefined;
        const { staged, facts } = await reading.run();
        source.language = facts.language;
        return staged;
      },
    };
    return { ...(await buildKb(source, directory, { ...options, threads })), isResumed };
  }

  const kind = kindOf(kb);
  if (kind === "pack")
    throw new InputError("expected a directory or a Neo4j URL to import into, found a file or a pack's URL");
  return kind === "neo4j"
    ? (await import("../src/sources/cached-graph.ts")).buildIntoGraph(kb, build, options)
    : build(kb);
}
