// Rebuilds the weights that the package ships.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { program } from "commander";
import { withProgress } from "../../cli/progress.ts";
import { chooseEncoder } from "../../models/catalogue.ts";
import { denseWeightsFor, openDenseReader } from "../../src/linking/learned/method.ts";
import { blankWeights, serialiseWeights, shippedPath } from "../../src/linking/learned/weights.ts";
import { CascadeTrainer } from "../../src/training/cascade-trainer.ts";
import { fitDetector } from "../../src/training/detector-trainer.ts";
import { percent, startTable } from "../report.ts";
import { Workspace } from "../workspace.ts";
import { Curriculum } from "./curriculum.ts";

/** For each default encoder, by a language that takes it: the courses that it can read. */
const DENSE_COURSES = {
  en: ["news", "sentences", "stripped", "teams", "senses", "chess", "chess homonyms"],
  zh: ["gan", "gan homonyms", "finance"],
  und: ["senses", "gan homonyms"],
};

await program
  .name("npm run weights --")
  .argument("<data>", "the data folder; docs/benchmarks.md gives its layout")
  .option("--work <folder>", "where to keep the KBs", ".sixhop/bench")
  .action(async (data: string, { work }: { work: string }) => {
    const curriculum = await Curriculum.of(new Workspace(resolve(process.env.INIT_CWD ?? "", data), resolve(work), []));
    const row = startTable("Held-out accuracy (%)", ["course", "encoder", "`fast`", "`balanced`"]);
    await withProgress(async (onProgress) => {
      const blank = blankWeights();
      const detector = fitDetector(curriculum.forDetector, blank, 1, (fraction) =>
        onProgress({ stage: "fitting the detector", fraction }),
      );
      const trainer = new CascadeTrainer({ ...blank, detector }, { seed: 1, onProgress });
      await trainer.fit([...curriculum.courses.values()].flat());
      for (const [language, names] of Object.entries(DENSE_COURSES)) {
        const reader = await openDenseReader(chooseEncoder(undefined, language)!);
        await trainer.fitDense(curriculum.named(...names), reader);
        const { weights } = trainer;
        for (const name of names) {
          const course = curriculum.named(name).at(-1)!;
          const dense = { reader, forest: denseWeightsFor(weights, reader)!.forest };
          row(
            name,
            reader.model,
            percent(await course.accuracy({ weights })),
            percent(await course.accuracy({ weights, dense })),
          );
        }
        await reader.close();
      }
      writeFileSync(shippedPath(), serialiseWeights(trainer.weights));
    });
    await curriculum.close();
  })
  .parseAsync();
