import { withCodePoints } from "../src/documents/check.ts";
import { type DocumentFormat, listFiles } from "../src/documents/read.ts";
import { InputError } from "../src/errors.ts";
import { STDIN } from "../src/files/bytes.ts";
import { stringifyJson } from "../src/files/json.ts";
import { type LinkingFlags, linkInput } from "./linking-run.ts";
import { Output, wantsJson } from "./output.ts";

export interface LinkFlags extends LinkingFlags {
  text?: string[];
  format?: DocumentFormat;
  topK?: number;
  explain?: boolean;
  output?: string;
}

export async function linkCommand(paths: string[], flags: LinkFlags): Promise<void> {
  const { text: texts, format, profile, detect, topK, explain } = flags;
  const readsStdin = paths.length === 0 && !texts;
  if (readsStdin && process.stdin.isTTY) throw new InputError("nothing to link: give files or --text, or pipe text in");
  const files = readsStdin ? [STDIN] : listFiles(paths);
  const output = new Output(flags.output === "-" ? undefined : flags.output, files);
  const view = flags.output === undefined && !wantsJson(flags) ? await import("./link-view.ts") : undefined;
  const input = { texts, files, format, printsResults: flags.output === undefined && process.stdout.isTTY };

  for await (const result of linkInput(flags, input, { profile, detect, topK, explain })) {
    if ("failure" in result && view) continue;
    const record = "failure" in result ? result.failure : withCodePoints(result.linked);
    if (!(await output.write(view && "mentions" in record ? view.describeLinks(record) : `${stringifyJson(record)}\n`)))
      break;
  }
  await output.close();
}
