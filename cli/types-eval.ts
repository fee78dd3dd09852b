import { Typer } from "../src/typer.ts";
import { counted, printJson, wantsJson } from "./output.ts";
import { withProgress } from "./progress.ts";
import { table } from "./table.ts";
import type { TyperFlags } from "./types-options.ts";
import { scoreRows } from "./types-view.ts";

export async function typesEvalCommand(files: string[], flags: TyperFlags): Promise<void> {
  const { result: scores } = await withProgress(async (onProgress) => {
    const typer = await Typer.open(flags.model, { encoder: flags.encoder, onProgress });
    return typer.evaluate(files, flags).finally(() => typer.close());
  });
  if (wantsJson(flags)) printJson(scores);
  else console.log(table([["mentions", counted(scores.mentions)], ...scoreRows(scores)]));
}
