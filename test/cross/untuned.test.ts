import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { Linker, type TrainOptions, train } from "../../src/index.ts";
import { Draft } from "../../src/kb/draft.ts";
import { withTrained } from "../../src/kb/weights-file.ts";
import { NEUTRAL } from "../../src/linking/cross/close-calls.ts";
import { multitaskRanker } from "../../src/linking/cross/multitask.ts";
import { accuracyOf } from "../../src/training/cross/answers.ts";
import { callRanker, fitCombination, fitMultitask } from "../../src/training/cross/calibration.ts";
import { file, kbOf, scratch, sixhop } from "../support/fixtures.ts";
import { files, model, newKb } from "./corpus.ts";

let kb;
beforeAll(async () => {
  kb = await newKb();
});

async function link(directory, profile, text = "赵岚峻") {
  const linker = await Linker.open(directory);
  return linker.link(text, { profile }).finally(() => linker.close());
}

test.each(["mff", "multitask", "accurate"])("untrained on Chinese, %s says to train", async (profile) => {
  await expect(link(kb, profile)).rejects.toThrow(`run "sixhop train FILE --kb KB --profile ${profile}"`);
});

test("untrained on English names alone, accurate is balanced", async () => {
  const names = await kbOf([
    { id: "a", name: "Atlas" },
    { id: "b", name: "Atlas" },
  ]);
  expect(await link(names, "accurate", "We met Atlas.")).toEqual(await link(names, "balanced", "We met Atlas."));
});

test.each([
  [{ fgm: true }, "--fgm is for fine-tuning"],
  [{ profile: "mff", nil: "threshold" }, "--nil is for --profile multitask"],
  [{ profile: "mff", unlabelled: [files.test] }, "learns nothing from --unlabelled"],
  [{ profile: "mff", model, layers: 3 }, "has 2 layers"],
  [{ profile: "mff", model, frozen: 2 }, "must leave one of the 2 layers"],
  [{ profile: "mff", model: "none" }, "needs a model to start from"],
  [{ profile: "mff", model, dev: [files.test] }, "too few examples"],
  [{ profile: "mff", model, job: dirname(file("notes.txt", "")) }, "holds other files"],
])("training refuses %j", async (options, message) => {
  await expect(train([files.train], kb, options as TrainOptions)).rejects.toThrow(message);
});

test("without PyTorch, training gives the command that gets it", async () => {
  const env = { SIXHOP_PYTHON: "", PATH: "", SIXHOP_CACHE: scratch() };
  const { status, stderr } = await sixhop(["train", files.train, "--kb", kb, "--profile", "mff", "--model", model], {
    env,
  });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/get it with: .*-m venv .* -m pip install torch/)]);
});

test("with a threshold there is no NIL candidate to learn, and a job's folder takes no other job", async () => {
  const [candidate, threshold] = [scratch(), scratch()];
  await train([files.train], kb, { profile: "multitask", model, job: candidate });
  await train([files.train], kb, { profile: "multitask", model, job: threshold, nil: "threshold" });
  const [withNil, without] = [candidate, threshold].map((job) =>
    JSON.parse(readFileSync(join(job, "job.json"), "utf8")),
  );
  expect(withNil.entities).toHaveLength(without.entities.length + 1);
  await expect(train([files.train], kb, { profile: "multitask", model, job: threshold })).rejects.toThrow(
    "a job for other",
  );
});

const entity = { id: "a" };

test("the threshold lies between the matches of links and of NILs", () => {
  const reading = (match) => ({
    options: [
      { option: entity, signals: { match } },
      { option: null, signals: { match: 0 } },
    ],
  });
  const answers = [
    [reading(-0.8), "a"],
    [reading(2), "a"],
    [reading(-1.4), null],
  ];
  const cutoff = fitMultitask(answers, false);
  expect([0.2, 0.25, 0.3]).toContain(cutoff.threshold);
  expect(accuracyOf(answers, multitaskRanker(cutoff))).toBe(1);
});

test("a cross-encoder counts where it is right, and for nothing where it misleads", () => {
  const calls = (sign) =>
    Array.from({ length: 40 }, (_, i) => [
      [{ candidates: [{ entity, score: 0.6, signals: {} }], nil: 0.4 }, [i % 2 ? 2 * sign : -2 * sign]],
      i % 2 ? "a" : null,
    ]);
  expect(accuracyOf(calls(1), callRanker(fitCombination(calls(1))))).toBe(1);
  expect(fitCombination(calls(-1))).toBe(NEUTRAL);
});

test("a model of a newer format is refused", async () => {
  const newer = await newKb();
  const saved = new Map([
    ["mff.json", Buffer.from('{"format":9}')],
    ["mff.safetensors", Buffer.alloc(8)],
  ]);
  await Draft.using(newer, async (draft) => draft.commit(await withTrained(draft, draft.current!, saved)));
  await expect(link(newer, "mff")).rejects.toThrow("has model format 9");
});
