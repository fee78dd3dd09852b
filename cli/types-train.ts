import { type TrainTypesOptions, trainTypes } from "../src/typer.ts";
import { counted, printJson, wantsJson, warn } from "./output.ts";
import { withProgress } from "./progress.ts";
import { table } from "./table.ts";
import { scoreRows } from "./types-view.ts";

export async function typesTrainCommand(
  files: string[],
  flags: TrainTypesOptions & { model: string; json?: boolean },
): Promise<void> {
  const { result: report, seconds } = await withProgress((onProgress) =>
    trainTypes(files, flags.model, { ...flags, onProgress }),
  );
  const { encoder, head, types, mentions, epoch, dev } = report;
  if (wantsJson(flags)) printJson(report);
  else {
    console.log(
      table([
        ["learnt from", `${counted(mentions.training)} mentions of ${counted(types)} types`],
        ["encoder", encoder],
        ["head", head],
        ...(dev
          ? [["checked on", `${counted(dev.mentions)} mentions, best after epoch ${epoch}`], ...scoreRows(dev)]
          : []),
      ]),
    );
  }
  if (mentions.unlabelled > 0) warn(`mentions without "types", which were left out: ${counted(mentions.unlabelled)}`);
  console.error(`Saved the model in ${flags.model} after ${seconds.toFixed(1)} s.`);
}
