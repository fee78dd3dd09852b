import { asWritten } from "../src/documents/ccks.ts";
import { withCodePoints } from "../src/documents/check.ts";
import { InputError } from "../src/errors.ts";
import { stringifyJson } from "../src/files/json.ts";
import { isNeo4jUrl } from "../src/neo4j/address.ts";
import { asAsked, optionsToRecord } from "../src/neo4j/document-row.ts";
import type { RecordMode } from "../src/neo4j/record-modes.ts";
import { documentOptions, inputFiles } from "./input.ts";
import { kbDirectory } from "./kb-directory.ts";
import { type LinkingFlags, linkInput } from "./linking-run.ts";
import { describeOmission, Output, wantsJson, warn } from "./output.ts";

export interface LinkFlags extends LinkingFlags {
  csv?: boolean;
  text?: string[];
  topK?: number;
  explain?: boolean;
  output?: string;
  record?: RecordMode;
  run?: string;
  neo4j?: string;
}

export async function linkCommand(paths: string[], flags: LinkFlags): Promise<void> {
  const { text: texts, profile, detect, minScore, types, topK, threads, record, run, neo4j } = flags;
  if (!record && (run ?? neo4j) !== undefined) throw new InputError("--run and --neo4j go with --record");
  const files = inputFiles(paths, texts !== undefined);
  const output = new Output(flags.output === "-" ? undefined : flags.output, files);
  const isNamed = (ending: RegExp): boolean => !flags.json && ending.test(flags.output ?? "");
  const writesCsv = flags.csv ?? isNamed(/\.csv$/i);
  const writesHtml = !writesCsv && isNamed(/\.html?$/i);
  const explain = writesHtml || flags.explain;
  if (writesCsv && (flags.json ?? topK ?? explain))
    throw new InputError("CSV has no room for --json, --top-k or --explain; write JSON Lines");
  const csv = writesCsv ? await import("./csv-view.ts") : undefined;
  const view = !csv && flags.output === undefined && !wantsJson(flags) ? await import("./link-view.ts") : undefined;
  const input = {
    texts,
    files,
    ...documentOptions(flags),
    printsResults: flags.output === undefined && process.stdout.isTTY,
  };
  const options = { profile, detect, minScore, types, topK, explain };
  const kb = await kbDirectory(flags);
  const server = neo4j ?? (isNeo4jUrl(flags.kb) ? flags.kb : undefined);
  const recorder =
    record && (await (await import("../src/recorder.ts")).Recorder.open(kb, { neo4j: server, run, record }));
  const html = writesHtml ? new (await import("./html-view.ts")).HtmlView(kb, server) : undefined;
  const header = html?.header ?? csv?.CSV_HEADER ?? "";

  try {
    let count = 0;
    for await (const result of linkInput({ kb, threads }, input, optionsToRecord(options, record))) {
      if ("failure" in result && view) continue;
      if ("linked" in result) await recorder?.add(result.linked);
      const asked = "failure" in result ? undefined : asAsked(result.linked, options, record);
      const shown = "failure" in result ? result.failure : withCodePoints(asked!);
      count++;
      const written =
        html?.rows(shown) ??
        csv?.csvRows(shown, count) ??
        (view && "mentions" in shown
          ? view.describeLinks(shown)
          : `${stringifyJson(asked ? asWritten(asked) : shown)}\n`);
      const isRead = await output.write(count === 1 ? header + written : written);
      if (!isRead && !recorder) break;
    }
    if (header && count === 0) await output.write(header);
    await output.close();
  } finally {
    await html?.close();
    for (const omission of (await recorder?.close()) ?? []) {
      warn(`not recorded: ${describeOmission(omission)}`);
      process.exitCode = 1;
    }
  }
}
