// Fine-grained typing: each head and each ablation, over three seeds.
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ensureFile } from "../models/cache.ts";
import { ABLATIONS, HEADS } from "../models/typing/heads.ts";
import { encoderName, openEncoder } from "../src/typing/encoders.ts";
import { encodeMentions } from "../src/typing/passages.ts";
import { readLabelled } from "../src/typing/read.ts";
import type { EncodedMention } from "../src/typing/sample.ts";
import { TypingEvaluation, type TypingScores } from "../src/typing/scores.ts";
import { type TrainerOptions, TypingTrainer } from "../src/typing/trainer.ts";
import { check, percent, sixhop, startTable } from "./report.ts";
import type { Workspace } from "./workspace.ts";

const MEASURES = ["strictAccuracy", "macroF1", "microF1"] as const;
const SEEDS = [1, 2, 3];

/** The goals are in the order of `MEASURES`. */
const SETS = {
  figer: { language: "en", goals: [55, 74, 71] },
  ontonotes: { language: "en", goals: [62, 83, 77] },
  bbn: { language: "en", goals: [82, 88, 88] },
  cfet: { language: "zh", goals: [73, 87, 84] },
};

/** These reach their goals only with a larger encoder, which sees capitals. */
const CASED = { sets: ["figer", "bbn"] as const, encoder: "google-bert/bert-base-cased" };

/** Those with the largest trees. */
const ABLATED_SETS = ["figer", "ontonotes"];

const VARIANTS: [name: string, options: TrainerOptions][] = [
  ...HEADS.map((head): [string, TrainerOptions] => [head, { head }]),
  ...ABLATIONS.map((without): [string, TrainerOptions] => [`${HEADS[0]} without ${without}`, { without }]),
];

interface Run {
  dev: TypingScores;
  test: TypingScores;
}

/** A set that has been through the encoder once, for all its runs. */
interface EncodedSet {
  trainer: TypingTrainer;
  test: [gold: string[], mention: EncodedMention][];
}

async function encodeSet(workspace: Workspace, set: string, language: string): Promise<EncodedSet> {
  const name = encoderName(undefined, language);
  const encoder = await openEncoder(name);
  const encoded: EncodedSet = { trainer: new TypingTrainer({ name, graphKey: encoder.graphKey }), test: [] };
  for (const part of ["train", "dev", "test"] as const) {
    for await (const { text, mentions } of readLabelled([workspace.path("typing", `${set}-${part}`)])) {
      for await (const [{ types }, mention] of encodeMentions(encoder, text, mentions)) {
        if (part === "test") encoded.test.push([types, mention]);
        else encoded.trainer.add(mention, types, part === "dev" ? "dev" : "training");
      }
    }
  }
  await encoder.close();
  return encoded;
}

async function run({ trainer, test }: EncodedSet, options: TrainerOptions): Promise<Run> {
  const { model, dev } = await trainer.train(options);
  const evaluation = new TypingEvaluation();
  for (const [gold, mention] of test) evaluation.add(gold, model.choose(model.probabilities(mention)));
  return { dev: dev!, test: evaluation.scores() };
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;

function meanAndDeviation(values: number[]): string {
  const squares = values.map((value) => (value - mean(values)) ** 2);
  return `${percent(mean(values))} ± ${percent(Math.sqrt((mean(squares) * values.length) / (values.length - 1)))}`;
}

function checkGoals(set: string, scores: number[], goals: number[]): void {
  for (const [i, score] of scores.entries())
    check(100 * score >= goals[i], `${set}: ${MEASURES[i]} is at least ${goals[i]}`);
}

export async function typing(workspace: Workspace): Promise<void> {
  const columns = ["set", "model", "strict", "macro-F1", "micro-F1", "dev: strict / macro / micro"];
  const row = startTable(`Typing (%): mean and standard deviation over ${SEEDS.length} seeds`, columns);
  for (const [set, { language, goals }] of Object.entries(SETS)) {
    let encoded: EncodedSet | undefined;
    for (const [variant, options] of VARIANTS) {
      if (options.without && !ABLATED_SETS.includes(set)) continue;
      const runs: Run[] = [];
      for (const seed of SEEDS) {
        // Kept, so that a stopped suite goes on where it was.
        const path = await ensureFile(
          join(workspace.folder, "typing", `${set} ${variant} ${seed}.json`),
          async (file) => {
            encoded ??= await encodeSet(workspace, set, language);
            await writeFile(file, JSON.stringify(await run(encoded, { ...options, seed })));
          },
        );
        runs.push(JSON.parse(readFileSync(path, "utf8")) as Run);
      }
      const of = (part: keyof Run): number[][] => MEASURES.map((measure) => runs.map((each) => each[part][measure]));
      row(set, variant, ...of("test").map(meanAndDeviation), of("dev").map(mean).map(percent).join(" / "));
      if (variant === HEADS[0] && !CASED.sets.some((other) => other === set))
        checkGoals(set, of("test").map(mean), goals);
    }
    encoded?.trainer.close();
  }
}

/** `sixhop types train` and `eval` with that encoder, and otherwise the defaults. */
export async function casedTyping(workspace: Workspace): Promise<void> {
  const row = startTable(`Typing with ${CASED.encoder} (%)`, ["set", "strict", "macro-F1", "micro-F1", "dev"]);
  for (const set of CASED.sets) {
    const [training, dev, test] = ["train", "dev", "test"].map((part) => workspace.path("typing", `${set}-${part}`));
    const model = ["--model", join(workspace.folder, `typing-cased-${set}`)];
    const report = await sixhop(["types", "train", training, "--dev", dev, "--encoder", CASED.encoder, ...model]);
    const scores = JSON.parse(await sixhop(["types", "eval", test, ...model])) as TypingScores;
    const [tested, checked] = [scores, (JSON.parse(report) as Run).dev].map((own) => MEASURES.map((name) => own[name]));
    row(set, ...tested.map(percent), checked.map(percent).join(" / "));
    checkGoals(set, tested, SETS[set].goals);
  }
}
