import { updateFromFiles } from "../importers/update.ts";
import type { KbCounts } from "../src/kb/manifest.ts";
import { describeSource } from "../src/sources/source.ts";
import { describePush, printOmissions } from "./build-view.ts";
import { describeKb } from "./info.ts";
import type { TableFlags } from "./options.ts";
import { amount, type KbFlags, printJson, wantsJson } from "./output.ts";
import { withProgress } from "./progress.ts";

export interface UpdateFlags extends KbFlags, TableFlags {
  neo4j?: string;
  force?: boolean;
}

function describeGrowth(before: KbCounts, after: KbCounts): string {
  const changes = (["entities", "aliases", "links"] as const).map((name) => {
    const growth = after[name] - before[name];
    return `${growth < 0 ? "" : "+"}${amount(growth, name)}`;
  });
  return changes.join(", ");
}

export async function updateCommand(files: string[], flags: UpdateFlags): Promise<void> {
  const { kb, neo4j, force, column: columns, encoding, listSeparator } = flags;
  const { result, seconds } = await withProgress((onProgress) =>
    updateFromFiles(files, kb, { neo4j, force, columns, encoding, listSeparator, onProgress }),
  );
  const { manifest, ...report } = result;
  if (wantsJson(flags)) printJson({ ...manifest, ...report });
  else console.log(describeKb(manifest));
  const growth = describeGrowth(report.before, manifest.counts);
  console.error(
    `Made ${amount(report.edits, "edits")} to ${describeSource(kb)} in ${seconds.toFixed(1)} s: ${growth}.`,
  );
  printOmissions(report.omissions);
  if (report.pushed) console.error(describePush(report.pushed));
}
