// Rebuilds the typing models that the package ships.
import { copyFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { program } from "commander";
import { withProgress } from "../cli/progress.ts";
import { trainTypes } from "../src/typer.ts";
import { modelPath } from "../src/typing/model-folder.ts";
import { SHIPPED_LANGUAGES, shippedModelPath } from "../src/typing/shipped.ts";
import { percent, startTable } from "./report.ts";
import { Workspace } from "./workspace.ts";

const SETS = { en: "figer", zh: "cfet" };

await program
  .name("npm run weights:types --")
  .argument("<data>", "the data folder; docs/benchmarks.md gives its layout")
  .option("--work <folder>", "where to train", ".sixhop/bench")
  .action(async (data: string, { work }: { work: string }) => {
    const workspace = new Workspace(resolve(process.env.INIT_CWD ?? "", data), resolve(work), []);
    const row = startTable("Development scores (%)", ["set", "types", "strict", "macro-F1", "micro-F1"]);
    for (const language of SHIPPED_LANGUAGES) {
      const set = SETS[language];
      const folder = join(workspace.folder, `typing-${language}`);
      const [training, dev] = ["train", "dev"].map((part) => [workspace.path("typing", `${set}-${part}`)]);
      const { result } = await withProgress((onProgress) => trainTypes(training, folder, { dev, onProgress }));
      copyFileSync(modelPath(folder), shippedModelPath(language));
      const { strictAccuracy, macroF1, microF1 } = result.dev!;
      row(set, String(result.types), ...[strictAccuracy, macroF1, microF1].map(percent));
    }
  })
  .parseAsync();
