import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readyCrossEncoder } from "../models/catalogue.ts";
import { CrossEncoder } from "../models/cross/cross-encoder.ts";
import { locateStart } from "../models/cross/start.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { shippedCombination } from "../src/linking/cross/accurate.ts";
import { NEUTRAL } from "../src/linking/cross/close-calls.ts";
import { accuracyOf } from "../src/training/cross/answers.ts";
import { callRanker, fitCombination } from "../src/training/cross/calibration.ts";
import { callsOf } from "../src/training/cross/session.ts";
import { mffAblations, nilComparison, scoresOf, taskComparison } from "./cross-papers.ts";
import { advance, documentsOf, RUNS, type RunName, type Source, tuned } from "./cross-runs.ts";
import { genreDocuments } from "./genres.ts";
import { check, percent, startTable } from "./report.ts";
import type { Workspace } from "./workspace.ts";

const FLOORS: [RunName, Source, floor: number][] = [
  ["baike-mff", ["baike-senses", "test"], 0.8],
  ["baike-multitask", ["baike-senses", "test"], 0.8],
  ["baike-accurate", ["baike-senses", "test"], 0.88],
  ["finance-accurate", ["finance", "test"], 0.94],
  ["aida-accurate", ["aida", "testb"], 0.95],
];

/** Writes every fine-tuning job, so that they can be run on a machine with a GPU. */
async function jobs(workspace: Workspace): Promise<void> {
  for (const name of Object.keys(RUNS) as RunName[])
    console.log((await advance(workspace, name)).job ?? `${name} is done`);
}

async function fineTuned(workspace: Workspace): Promise<void> {
  const columns = ["data", "profile", "fine-tuned on", "dev", "test", "floor", "calibration error", "`balanced`, test"];
  const row = startTable("Fine-tuned profiles (%)", columns);
  for (const [name, source, floor] of FLOORS) {
    const [{ directory, device, after }, profile] = [await tuned(workspace, name), RUNS[name].options.profile!];
    const measure = source[0] === "aida" ? "accuracyLinked" : "accuracyAll";
    const scores = await scoresOf(workspace, directory, profile, source);
    const balanced =
      profile === "accurate" ? (await scoresOf(workspace, directory, "balanced", source))[measure] : null;
    const figures = [after!, scores[measure], floor, scores.calibrationError, balanced].map(percent);
    row(`\`${source[0]}\``, `\`${profile}\``, device!, ...figures);
    check(scores[measure]! >= floor, `${profile} reaches ${percent(floor)} on ${source[0]}`);
  }
}

async function ready(workspace: Workspace): Promise<void> {
  const row = startTable("`accurate` untrained, on `open` (%)", ["file", "`balanced`", "`accurate`"]);
  const kb = await workspace.kb("open");
  for (const file of ["msnbc", "kore50"]) {
    const figures: string[] = [];
    for (const profile of ["balanced", "accurate"] as const)
      figures.push(percent((await scoresOf(workspace, kb, profile, ["open", file])).accuracyAll));
    row(file, ...figures);
  }
}

/** The package's combination against a new fit, on development text. A fit on news alone leans to NIL. */
async function combination(workspace: Workspace): Promise<void> {
  const directory = await workspace.kb("open");
  const documents = [
    ...(await documentsOf(workspace, [["open", "aida-testa", 20]])),
    ...(await genreDocuments(directory)),
  ];
  const examples = documents.map(({ text, mentions = [] }) => ({ text, mentions }));
  const encoder = await CrossEncoder.open(await locateStart({ model: readyCrossEncoder("en")! }));
  const answers = await KnowledgeBase.using(directory, (kb) => callsOf(kb, encoder, examples));
  await encoder.close();
  const fitted = fitCombination(answers);
  writeFileSync(join(workspace.folder, "cross-combination.json"), `${JSON.stringify(fitted, null, 2)}\n`);
  const row = startTable("The package's combination (%)", ["mentions", "`balanced`", "`accurate`", "fitted anew"]);
  const rankers = [NEUTRAL, shippedCombination(), fitted].map(callRanker);
  row(String(answers.length), ...rankers.map((ranker) => percent(accuracyOf(answers, ranker))));
}

export const crossSuites: Record<string, (workspace: Workspace) => Promise<void>> = {
  "cross-jobs": jobs,
  "fine-tuned": fineTuned,
  "mff-signals": mffAblations,
  "multitask-tasks": taskComparison,
  "multitask-nil": nilComparison,
  "cross-combination": combination,
  "cross-ready": ready,
};
