import { importFiles } from "../importers/index.ts";
import { describePush, printBuild } from "./build-view.ts";
import type { KbFlags } from "./output.ts";
import { withProgress } from "./progress.ts";

export interface ImportFlags extends KbFlags {
  format?: string;
  lang?: string;
  encoder?: string;
  allowPartial?: boolean;
  force?: boolean;
}

export async function importCommand(files: string[], flags: ImportFlags): Promise<void> {
  const { kb, format, lang: language, encoder, allowPartial, force } = flags;
  const { result, seconds } = await withProgress((onProgress) =>
    importFiles(files, kb, { format, language, encoder, allowPartial, force, onProgress }),
  );
  printBuild("Imported", result, seconds, flags);
  if (result.pushed) console.error(describePush(result.pushed));
}
