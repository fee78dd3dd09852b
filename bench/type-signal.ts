import { cpSync, existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { update } from "../importers/index.ts";
import { entityText } from "../src/kb/entity-text.ts";
import { type KbEntity, KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { ContextTyper } from "../src/linking/context-types.ts";
import { denseStageOf } from "../src/linking/learned/dense-reader.ts";
import { openDenseReader } from "../src/linking/learned/method.ts";
import { shippedWeights } from "../src/linking/learned/weights.ts";
import { withoutQualifier } from "../src/text/names.ts";
import { CascadeTrainer } from "../src/training/cascade-trainer.ts";
import { Course, type Example } from "../src/training/course.ts";
import { startOf } from "../src/training/session.ts";
import { costed, figure, percent, startTable } from "./report.ts";
import type { Workspace } from "./workspace.ts";

const SETS = { open: ["aida-train", "aida-testa", "aida-testb"], aida: ["train", "testa", "testb"] };
const MIN_CHANCE = 0.01;
const OPENING = 140;

/** The entities that have a chance for some mention. No label is read. */
async function contenders(kb: KnowledgeBase, examples: Example[]): Promise<KbEntity[]> {
  const [course, weights, entities] = [new Course(kb, [], []), shippedWeights(), new Map<string, KbEntity>()];
  for (const example of examples) {
    for (const [, { candidates }] of await course.rank(example, { weights }))
      for (const { entity, score } of candidates) if (score >= MIN_CHANCE) entities.set(entity.id, entity);
  }
  return [...entities.values()];
}

/** A copy of a KB without types, in which the package's model has typed each contender from its own text. */
async function typedCopy(workspace: Workspace, name: string, examples: Example[]): Promise<string> {
  const [directory, part] = ["typed", "part"].map((suffix) => join(workspace.folder, `${name}-${suffix}`));
  if (existsSync(directory)) return directory;
  rmSync(part, { recursive: true, force: true });
  cpSync(await workspace.kb(name), part, { recursive: true });
  const edits: { id: string; types: string[] }[] = [];
  await KnowledgeBase.using(part, async (kb) => {
    const typer = (await ContextTyper.open(kb, shippedWeights()))!;
    for (const entity of await contenders(kb, examples)) {
      const core = withoutQualifier(entity.name);
      const text = entityText({ name: core, description: entity.description.slice(0, OPENING) || entity.name });
      const [types] = await typer.typesOf(text, [{ start: text.indexOf(core), end: text.indexOf(core) + core.length }]);
      edits.push({ id: entity.id, types });
    }
    await typer.close();
  });
  await update(edits, part);
  renameSync(part, directory);
  return directory;
}

/** What agreement of types adds to a trained `balanced`, and what it costs. */
export async function typeSignal(workspace: Workspace): Promise<void> {
  const columns = [
    "KB",
    "signals",
    "testa",
    "testb",
    "processor seconds to train the last stage",
    "processor seconds to link testa",
  ];
  const row = startTable("The type signal (% of all mentions right)", columns);
  for (const [name, files] of Object.entries(SETS)) {
    const [training, dev, test] = (await Promise.all(
      files.map((file) => workspace.documents(name, file)),
    )) as Example[][];
    await KnowledgeBase.using(await typedCopy(workspace, name, [...training, ...dev, ...test]), async (kb) => {
      const [course, exam] = [new Course(kb, training, dev), new Course(kb, [], test)];
      const [shipped, reader] = [shippedWeights(), await openDenseReader(kb.manifest.encoder!)];
      const options = { seed: 1, isForOneKb: true, without: [] as string[] };
      const trainer = new CascadeTrainer({ ...startOf(kb, shipped), knowsEntities: true }, options);
      await trainer.fit([course]);
      for (const without of [["types"], []]) {
        options.without = without;
        const fitting = await costed(() =>
          trainer.fitDense([course], reader, denseStageOf(kb, shipped, reader)?.forest),
        );
        const ranking = { weights: trainer.weights, dense: denseStageOf(kb, trainer.weights, reader) };
        const { result, seconds } = await costed(() => course.accuracy(ranking));
        const accuracies = [result, await exam.accuracy(ranking)].map(percent);
        row(
          `\`${name}\``,
          without.length > 0 ? "without types" : "all",
          ...accuracies,
          figure(fitting.seconds),
          figure(seconds),
        );
      }
      await reader.close();
    });
  }
}
