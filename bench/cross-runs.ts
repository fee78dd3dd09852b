import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runJob } from "../models/finetune/python.ts";
import type { Document } from "../src/documents/document.ts";
import { findManifest } from "../src/kb/manifest.ts";
import { type TrainOptions, type TrainReport, train } from "../src/train.ts";
import type { Workspace } from "./workspace.ts";

/** A data set's file, or its first documents. */
export type Source = [set: string, file: string, count?: number];

/** One fine-tuning. Runs with the same `folder` share a copy of the KB. */
interface Run {
  folder: string;
  kb: string;
  training: Source[];
  dev: Source[];
  options: TrainOptions;
}

const BAIKE = "baike-senses";
/** These keep all the runs together under an hour on one core. */
const SMALL = { layers: 2, epochs: 2, negatives: 3 };

function run(
  folder: string,
  kb: string,
  options: TrainOptions,
  training: Source[] = [[kb, "train"]],
  dev: Source[] = [[kb, "dev"]],
): Run {
  return { folder, kb, training, dev, options };
}

const multitask = { ...SMALL, profile: "multitask" } as const;
const [CFET, SOME_FINANCE]: Source[] = [
  ["typing", "cfet-train"],
  ["finance", "train", 2000],
];

export const RUNS = {
  "baike-mff": run("baike", BAIKE, { profile: "mff", fgm: true, negatives: 10 }),
  "baike-multitask": run("baike", BAIKE, { profile: "multitask", fgm: true, negatives: 10 }),
  "baike-accurate": run("baike", BAIKE, { profile: "accurate", epochs: 3 }),
  "finance-accurate": run("finance", "finance", { ...SMALL, epochs: 1, profile: "accurate" }),
  "aida-accurate": run("aida", "aida", { ...SMALL, epochs: 1, profile: "accurate" }, undefined, [["aida", "testa"]]),
  "finance-candidate": run("candidate", "finance", multitask, [SOME_FINANCE]),
  "finance-threshold": run("threshold", "finance", { ...multitask, nil: "threshold" }, [SOME_FINANCE]),
  "links-alone": run("links", BAIKE, multitask),
  "types-alone": run("types", BAIKE, multitask, [CFET], [["typing", "cfet-dev"]]),
  "both-tasks": run("both", BAIKE, multitask, [[BAIKE, "train"], CFET]),
  "open-mff": run(
    "open",
    "open",
    { ...SMALL, profile: "mff" },
    [["open", "aida-train", 100]],
    [["open", "aida-testa", 30]],
  ),
} satisfies Record<string, Run>;

export type RunName = keyof typeof RUNS;

export async function documentsOf(workspace: Workspace, sources: Source[]): Promise<Document[]> {
  const all = await Promise.all(
    sources.map(async ([set, file, count]) => (await workspace.documents(set, file)).slice(0, count)),
  );
  return all.flat();
}

/** Writes a run's job to `jobs/NAME` or, if that has been run, takes its result. */
export async function advance(workspace: Workspace, name: RunName): Promise<TrainReport & { directory: string }> {
  const { folder, kb, training, dev, options }: Run = RUNS[name];
  const [directory, job] = [join(workspace.folder, `cross-${folder}`), join(workspace.folder, "jobs", name)];
  const note = join(directory, `.${name}.json`);
  if (existsSync(note)) return { ...(JSON.parse(readFileSync(note, "utf8")) as TrainReport), directory };
  if (!findManifest(directory)) cpSync(await workspace.kb(kb), directory, { recursive: true });
  const report = await train(await documentsOf(workspace, training), directory, {
    ...options,
    dev: await documentsOf(workspace, dev),
    job,
  });
  if (!report.job) writeFileSync(note, JSON.stringify(report));
  return { ...report, directory };
}

/** A run's KB, fine-tuned the first time. */
export async function tuned(workspace: Workspace, name: RunName): Promise<TrainReport & { directory: string }> {
  const report = await advance(workspace, name);
  if (!report.job) return report;
  console.error(`fine-tuning ${name}`);
  await runJob(report.job);
  return advance(workspace, name);
}
