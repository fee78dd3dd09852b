import type { Scores } from "../src/evaluation/evaluation.ts";
import { check, percent, sixhop, startTable } from "./report.ts";
import type { Workspace } from "./workspace.ts";

const SETS = [
  { name: "aida", file: "testb", floor: 0.87 },
  { name: "chess", file: "test", floor: 0.88 },
  { name: "gan", file: "test" },
  { name: "open", file: "aida-testb" },
  { name: "open", file: "msnbc" },
];

/** `sixhop eval` on every test file: with its spans, and from its raw text. */
export async function accuracy(workspace: Workspace): Promise<void> {
  const row = startTable("Accuracy (%)", [
    "data",
    "linked mentions",
    "`prior`",
    "`bsaed`",
    "`bsaed`, NIL included",
    "candidate recall",
    "raw text: precision / recall / F1",
  ]);
  for (const { name, file, floor = 0 } of SETS) {
    const args = ["eval", workspace.path(name, file), "--kb", await workspace.kb(name)];
    const evaluate = async (...flags: string[]): Promise<Scores> =>
      JSON.parse(await sixhop([...args, ...flags])) as Scores;
    const [prior, bsaed] = [await evaluate("--profile", "prior"), await evaluate("--profile", "bsaed")];
    // That KB has no aliases, only the candidates that its documents give.
    const found = name === "aida" ? undefined : await evaluate("--profile", "bsaed", "--detect");
    row(
      `\`${name}\` ${file}`,
      bsaed.linkedMentions.toLocaleString("en-US"),
      ...[prior.accuracyLinked, bsaed.accuracyLinked, bsaed.accuracyAll, bsaed.candidateRecall].map(percent),
      found ? [found.precision, found.recall, found.f1].map(percent).join(" / ") : "-",
    );
    check(bsaed.accuracyLinked! >= floor, `bsaed reaches ${percent(floor)} on ${name}`);
  }
}
