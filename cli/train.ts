import { join } from "node:path";
import { type TrainOptions, train } from "../src/train.ts";
import { printOmissions } from "./build-view.ts";
import type { TableFlags } from "./options.ts";
import { counted, type KbFlags, percent, printJson, wantsJson } from "./output.ts";
import { withProgress } from "./progress.ts";
import { table } from "./table.ts";

export async function trainCommand(files: string[], flags: KbFlags & TableFlags & TrainOptions): Promise<void> {
  const { kb, json: _, column: columns, ...options } = flags;
  const { result: report, seconds } = await withProgress((onProgress) =>
    train(files, kb, { ...options, columns, onProgress }),
  );
  const { source, mentions, before, after, isSaved, version, omissions, device, job } = report;
  if (wantsJson(flags)) printJson(report);
  else if (mentions) {
    console.log(
      table([
        ["learnt from", `${counted(mentions.training)} mentions (${source})`],
        ["checked on", `${counted(mentions.dev)} mentions`],
        ...(device ? [["fine-tuned on", device]] : []),
        ...(before === undefined ? [] : [["accuracy before", percent(before)]]),
        ...(after === undefined ? [] : [["accuracy after", percent(after)]]),
      ]),
    );
  }
  const saved = mentions ? `Saved the new weights after ${seconds.toFixed(1)} s` : "The KB uses the package's weights";
  console.error(
    job
      ? `The job is ready. Run "python ${join(job, "finetune.py")}", here or on a copy of the folder, and then this command again.`
      : `${isSaved ? saved : "Kept the old weights, as the new ones are worse"}. The KB is at version ${version}.`,
  );
  printOmissions(omissions);
}
