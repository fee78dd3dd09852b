import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Scores } from "../src/evaluation/evaluation.ts";
import { genreDocuments } from "./genres.ts";
import { check, figure, measured, percent, sixhop, startTable } from "./report.ts";
import { writeInput } from "./texts.ts";
import type { Workspace } from "./workspace.ts";

/** `aida` has no aliases, only the candidates that its documents give. The other two mark one name in each text. */
const SPANS_ONLY = ["aida", "baike-senses", "finance"];

const SETS = [
  { name: "aida", file: "testb", bsaedFloor: 0.87 },
  { name: "chess", file: "test", bsaedFloor: 0.88 },
  { name: "gan", file: "test" },
  { name: "open", file: "aida-testb", floor: 0.78 },
  { name: "open", file: "msnbc", floor: 0.84 },
  { name: "open", file: "kore50" },
  { name: "baike-senses", file: "test", floor: 0.56 },
  { name: "finance", file: "test" },
];

async function evaluate(path: string, kb: string, profile: string, ...flags: string[]): Promise<Scores> {
  return JSON.parse(
    await sixhop(["eval", path, "--kb", kb, "--profile", profile, "--threads", "1", ...flags]),
  ) as Scores;
}

const endToEnd = ({ precision, recall, f1 }: Scores): string => [precision, recall, f1].map(percent).join(" / ");

/** `sixhop eval` on every test file with the package's weights: with its spans, and from its raw text. */
export async function accuracy(workspace: Workspace): Promise<void> {
  const profiles = ["prior", "bsaed", "fast", "balanced"];
  const columns = [
    "data",
    "mentions",
    ...profiles.map((profile) => `\`${profile}\``),
    "candidate recall",
    "calibration error",
    "raw text: precision / recall / F1",
  ];
  const row = startTable("Accuracy (%)", columns);
  for (const { name, file, bsaedFloor = 0, floor } of SETS) {
    const [path, kb] = [workspace.path(name, file), await workspace.kb(name)];
    const scores: Scores[] = [];
    for (const profile of profiles) scores.push(await evaluate(path, kb, profile));
    const [, bsaed, , balanced] = scores;
    const found = SPANS_ONLY.includes(name) ? undefined : await evaluate(path, kb, "balanced", "--detect");
    const [mentions, measure] =
      name === "aida" ? (["linkedMentions", "accuracyLinked"] as const) : (["mentions", "accuracyAll"] as const);
    const figures = [...scores.map((one) => one[measure]), balanced.candidateRecall, balanced.calibrationError].map(
      percent,
    );
    row(`\`${name}\` ${file}`, balanced[mentions].toLocaleString("en-US"), ...figures, found ? endToEnd(found) : "");
    check(bsaed.accuracyLinked! >= bsaedFloor, `bsaed reaches ${percent(bsaedFloor)} on ${name}`);
    if (floor)
      check(
        balanced.accuracyAll! >= floor && balanced.candidateRecall! >= 0.93,
        `balanced reaches ${percent(floor)} on ${file}, with 93.0 among its candidates`,
      );
    if (file === "aida-testb")
      check(
        found!.f1! >= 0.62 && balanced.calibrationError! <= 0.05,
        "F1 is 62 or more from raw text, and the scores are within 5",
      );
  }
}

/** The package's weights on development text that is unlike their news. */
export async function genres(workspace: Workspace): Promise<void> {
  const kb = await workspace.kb("open");
  const path = writeInput(workspace, await genreDocuments(kb));
  const columns = ["profile", "mentions", "right", "calibration error", "raw text: precision / recall / F1"];
  const row = startTable("Other genres (%)", columns);
  for (const profile of ["prior", "fast", "balanced"]) {
    const { mentions, accuracyAll, calibrationError } = await evaluate(path, kb, profile);
    const found = endToEnd(await evaluate(path, kb, profile, "--detect"));
    row(`\`${profile}\``, String(mentions), percent(accuracyAll), percent(calibrationError), found);
  }
}

/** `sixhop train` in its three ways, each on a copy of the KB. */
export async function training(workspace: Workspace): Promise<void> {
  const row = startTable("Training (%)", [
    "KB",
    "trained on",
    "processor seconds",
    "`fast`",
    "`balanced`",
    "raw text: precision / recall / F1",
  ]);
  const kb = join(workspace.folder, "trained");
  async function measure(name: string, test: string, source: string, args?: string[]): Promise<number[]> {
    rmSync(kb, { recursive: true, force: true });
    cpSync(await workspace.kb(name), kb, { recursive: true });
    const training = args && (await measured(["train", ...args, "--kb", kb]));
    const scores = [await evaluate(test, kb, "fast"), await evaluate(test, kb, "balanced")];
    const accuracies = scores.map(({ accuracyLinked, accuracyAll }) =>
      name === "aida" ? accuracyLinked! : accuracyAll!,
    );
    const found = SPANS_ONLY.includes(name) ? "" : endToEnd(await evaluate(test, kb, "balanced", "--detect"));
    row(`\`${name}\``, source, training ? figure(training.processor) : "", ...accuracies.map(percent), found);
    return accuracies;
  }
  const labelled = (name: string, dev: string, test: string): Promise<number[]> =>
    measure(name, workspace.path(name, test), "labels", [
      workspace.path(name, "train"),
      "--dev",
      workspace.path(name, dev),
    ]);
  const [fast, balanced] = await labelled("aida", "testa", "testb");
  check(fast >= 0.935 && balanced >= fast, "on aida, fast reaches 93.5 and balanced no less");
  check((await labelled("baike-senses", "dev", "test"))[1] >= 0.88, "on baike-senses, balanced reaches 88");
  check((await labelled("finance", "dev", "test"))[1] >= 0.94, "on finance, balanced reaches 94");
  const [, chess] = await measure("chess", workspace.path("chess", "test"), "its own links", []);
  check(chess >= 0.915, "on chess, its own links reach 91.5");
  const news = workspace.path("open", "aida-testb");
  await measure("stripped", news, "nothing");
  await measure("stripped", news, "unlabelled text", ["--unlabelled", workspace.path("open", "aida-train")]);
  rmSync(kb, { recursive: true });
}
