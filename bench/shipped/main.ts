// Rebuilds the weights that the package ships.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { program } from "commander";
import { withProgress } from "../../cli/progress.ts";
import { chooseEncoder } from "../../models/catalogue.ts";
import { denseStageOf } from "../../src/linking/learned/dense-reader.ts";
import { openDenseReader } from "../../src/linking/learned/method.ts";
import type { RankOptions } from "../../src/linking/learned/ranker.ts";
import { blankWeights, serialiseWeights, shippedPath } from "../../src/linking/learned/weights.ts";
import { CascadeTrainer } from "../../src/training/cascade-trainer.ts";
import type { Course } from "../../src/training/course.ts";
import { fitDetector } from "../../src/training/detector-trainer.ts";
import { percent, startTable } from "../report.ts";
import { Workspace } from "../workspace.ts";
import { Curriculum } from "./curriculum.ts";

/** With so many lessons the trees never stop early, and more of them would slow linking down. */
const MENTION_RATE = 0.15;
/** It gives the least calibration error on AIDA testa, with given candidates and without. */
const TEMPERATURE = 1.25;

/** For each default encoder, by a language that takes it: the courses that it reads, and one of how many examples. */
const DENSE_COURSES = {
  en: {
    news: 3,
    sentences: 2,
    articles: 5,
    remarks: 2,
    teams: 3,
    senses: 2,
    "short names": 2,
    chess: 4,
    "chess homonyms": 4,
  },
  zh: { gan: 1, "gan homonyms": 1, "terse senses": 1, finance: 3 },
  und: { senses: 4, "gan homonyms": 1 },
};

/** Over all the held-out documents of some courses. */
async function accuracyOf(courses: Course[], options: RankOptions): Promise<string> {
  let [sum, count] = [0, 0];
  for (const course of courses.filter(({ heldOut }) => heldOut.length > 0)) {
    sum += course.heldOut.length * (await course.accuracy(options));
    count += course.heldOut.length;
  }
  return percent(sum / count);
}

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
      const trainer = new CascadeTrainer(
        { ...blank, detector, isGeneral: true },
        { seed: 1, mentionRate: MENTION_RATE, onProgress },
      );
      await trainer.fit([...curriculum.courses.values()].flat());
      for (const [language, shares] of Object.entries(DENSE_COURSES)) {
        const reader = await openDenseReader(chooseEncoder(undefined, language)!);
        const chosen = Object.entries(shares).map(([name, n]) => [name, curriculum.named(name, n)] as const);
        await trainer.fitDense(
          chosen.flatMap(([, courses]) => courses),
          reader,
        );
        const { weights } = trainer;
        const dense = denseStageOf(chosen[0][1][0].kb, weights, reader);
        for (const [name, courses] of chosen)
          row(
            name,
            reader.model,
            await accuracyOf(courses, { weights }),
            await accuracyOf(courses, { weights, dense }),
          );
        writeFileSync(shippedPath(), serialiseWeights({ ...weights, temperature: TEMPERATURE }));
        await reader.close();
      }
    });
    await curriculum.close();
  })
  .parseAsync();
