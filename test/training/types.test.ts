import { expect, test } from "@jest/globals";
import { KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import { denseStageOf } from "../../src/linking/learned/dense-reader.ts";
import { openDenseReader } from "../../src/linking/learned/method.ts";
import { blankWeights } from "../../src/linking/learned/weights.ts";
import { CascadeTrainer } from "../../src/training/cascade-trainer.ts";
import { Course } from "../../src/training/course.ts";
import { duel, duelFiles, shareRight } from "../support/duel.ts";
import { fromLines, imported, kbOf, sixhop } from "../support/fixtures.ts";

test("train learns a typed KB's own types, and gives them to NIL mentions", async () => {
  const corpus = duel({ groups: { train: 12, dev: 3, test: 6 } });
  const files = duelFiles(corpus);
  const { directory: kb } = await imported([files.kb], { threads: 1, encoder: undefined });
  expect((await sixhop(["train", files.train, "--dev", files.dev, "--kb", kb])).status).toBe(0);
  const answers = fromLines((await sixhop(["link", files.test, "--kb", kb, "--threads", "1"])).stdout);
  expect(shareRight(corpus, answers, corpus.cases.nil)).toBeGreaterThan(0.8);
});

const FRAMES = {
  country: ["Floods ruined the harvest across @.", "The parliament of @ raised taxes.", "She flew to the north of @."],
  team: ["@ scored twice in extra time.", "The coach of @ named his squad.", "@ lost the final on penalties."],
};

test("the type that the context implies tells a country from its team", async () => {
  const names = Array.from({ length: 60 }, (_, i) => `${"BDKLMNPRST"[i % 10]}a${"lmnrst"[Math.floor(i / 10)]}ovia`);
  const senses = names.flatMap((name) => Object.keys(FRAMES).map((kind) => ({ id: `${name} ${kind}`, name, kind })));
  const examples = senses.map(({ id, name, kind }, i) => {
    const text = FRAMES[kind][i % 3].replace("@", name);
    return { text, mentions: [{ start: text.indexOf(name), end: text.indexOf(name) + name.length, entity: id }] };
  });
  // Types of one length, which say nothing as words.
  const entities = senses.map(({ id, name, kind }) => ({ id, name, types: [kind === "team" ? "/t1" : "/t2"] }));
  const accuracies = await KnowledgeBase.using(await kbOf(entities, { encoder: undefined }), async (kb) => {
    const [course, reader] = [
      new Course(kb, examples.slice(0, 96), examples.slice(96)),
      await openDenseReader(kb.manifest.encoder!),
    ];
    const results = [];
    for (const without of [["associations"], ["associations", "types"]]) {
      const trainer = new CascadeTrainer(blankWeights(), { seed: 1, isForOneKb: true, without });
      await trainer.fit([course]);
      await trainer.fitDense([course], reader);
      results.push(
        await course.accuracy({ weights: trainer.weights, dense: denseStageOf(kb, trainer.weights, reader) }),
      );
    }
    await reader.close();
    return results;
  });
  expect(accuracies[0]).toBeGreaterThan(0.9);
  expect(accuracies[1]).toBeLessThanOrEqual(0.5);
});
