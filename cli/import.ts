import { importFiles } from "../importers/import.ts";
import { describePush, printBuild } from "./build-view.ts";
import type { TableFlags } from "./options.ts";
import type { KbFlags } from "./output.ts";
import { withProgress } from "./progress.ts";

export interface ImportFlags extends KbFlags, TableFlags {
  format?: string;
  lang?: string;
  encoder?: string;
  top?: number;
  class?: string[];
  threads?: number;
  allowPartial?: boolean;
  discardEdits?: boolean;
  force?: boolean;
}

export async function importCommand(files: string[], flags: ImportFlags): Promise<void> {
  const { kb, json: _, lang: language, class: classes, column: columns, ...options } = flags;
  const { result, seconds } = await withProgress((onProgress) =>
    importFiles(files, kb, { ...options, language, classes, columns, onProgress }),
  );
  const { pushed, ...report } = result;
  printBuild(report.isResumed ? "Went on from a killed import, and imported" : "Imported", report, seconds, flags);
  if (pushed) console.error(describePush(pushed));
}
