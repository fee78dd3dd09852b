import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { mffRanker, openMffReader } from "../src/linking/cross/mff.ts";
import { findModel } from "../src/linking/cross/model.ts";
import type { ReaderSettings, Reading } from "../src/linking/cross/reader.ts";
import type { Document } from "../src/documents/document.ts";
import type { Scores } from "../src/evaluation/evaluation.ts";
import { Linker } from "../src/index.ts";
import type { Profile } from "../src/linking/profiles.ts";
import { type Answer, accuracyOf, readingsOf } from "../src/training/cross/answers.ts";
import { fitMff, type MffSignal } from "../src/training/cross/calibration.ts";
import { documentsOf, RUNS, type RunName, type Source, tuned } from "./cross-runs.ts";
import { percent, sixhop, startTable } from "./report.ts";
import type { Workspace } from "./workspace.ts";

const ABLATIONS: Record<string, MffSignal[]> = {
  "match alone": ["cooccurrence", "type", "popularity"],
  "with co-occurrence": ["type", "popularity"],
  "with type": ["cooccurrence", "popularity"],
  "with both": ["popularity"],
  "with both and popularity": [],
};

/** `sixhop eval`, which is run once for each version of a KB. */
export async function scoresOf(
  workspace: Workspace,
  kb: string,
  profile: Profile,
  [set, file]: Source,
): Promise<Scores> {
  const args = ["eval", workspace.path(set, file), "--kb", kb, "--profile", profile, "--threads", "1"];
  const key = String(args);
  if (!evaluated.has(key)) evaluated.set(key, JSON.parse(await sixhop(args)) as Scores);
  return evaluated.get(key)!;
}

const evaluated = new Map<string, Scores>();

/** What a KB's `mff` measures of the labelled mentions, for each list of documents. */
export function mffReadings(directory: string, lists: Document[][]): Promise<Answer<Reading>[][]> {
  return KnowledgeBase.using(directory, async (kb) => {
    const reader = await openMffReader(kb, findModel<ReaderSettings>(kb, "mff")!);
    const all: Answer<Reading>[][] = [];
    for (const documents of lists) {
      const examples = documents.map(({ text, mentions = [] }) => ({ text, mentions }));
      all.push(await readingsOf(reader, examples));
    }
    await reader.close();
    return all;
  });
}

/** One encoder for all columns. The fusion is fitted anew for each, on the development documents. */
export async function mffAblations(workspace: Workspace): Promise<void> {
  const row = startTable("`mff` by its signals (% of mentions right)", ["data", "mentions", ...Object.keys(ABLATIONS)]);
  const tests: [RunName, Source][] = [
    ["baike-mff", ["baike-senses", "test"]],
    ["open-mff", ["open", "aida-testb", 60]],
  ];
  for (const [name, source] of tests) {
    const lists = [await documentsOf(workspace, RUNS[name].dev), await documentsOf(workspace, [source])];
    const [dev, test] = await mffReadings((await tuned(workspace, name)).directory, lists);
    const figures = Object.values(ABLATIONS).map((without) => accuracyOf(test, mffRanker(fitMff(dev, 1, without))));
    row(`\`${source[0]}\` ${source[1]}`, String(test.length), ...figures.map(percent));
  }
}

/** The share of CFET's test mentions whose one predicted type is among their gold types. */
async function typeAccuracy(workspace: Workspace, directory: string): Promise<number> {
  const linker = await Linker.open(directory, { threads: 1 });
  let [right, all] = [0, 0];
  for (const { text, mentions = [] } of await workspace.documents("typing", "cfet-test")) {
    const nils = mentions.map(({ start, end }) => ({ start, end, candidates: [] }));
    for (const [i, { types }] of (
      await linker.link({ text, mentions: nils }, { profile: "multitask" })
    ).mentions.entries()) {
      right += Number((mentions[i].types as string[]).includes(types[0]));
      all++;
    }
  }
  await linker.close();
  return right / all;
}

export async function taskComparison(workspace: Workspace): Promise<void> {
  const row = startTable("`multitask`, one task against two (%)", [
    "trained on",
    "`baike-senses` links right",
    "CFET types right",
  ]);
  const links = async (name: RunName): Promise<string> =>
    percent(
      (await scoresOf(workspace, (await tuned(workspace, name)).directory, "multitask", ["baike-senses", "test"]))
        .accuracyAll,
    );
  const types = async (name: RunName): Promise<string> =>
    percent(await typeAccuracy(workspace, (await tuned(workspace, name)).directory));
  row("each task alone", await links("links-alone"), await types("types-alone"));
  row("both in turn", await links("both-tasks"), await types("both-tasks"));
}

export async function nilComparison(workspace: Workspace): Promise<void> {
  const row = startTable("`multitask`, two ways to say NIL on `finance` (%)", [
    "way",
    "dev",
    "test",
    "NIL precision",
    "NIL recall",
  ]);
  for (const way of ["threshold", "candidate"] as const) {
    const { directory, after } = await tuned(workspace, `finance-${way}`);
    const { accuracyAll, nilPrecision, nilRecall } = await scoresOf(workspace, directory, "multitask", [
      "finance",
      "test",
    ]);
    row(way, ...[after!, accuracyAll, nilPrecision, nilRecall].map(percent));
  }
}
