import { join } from "node:path";
import type { Document } from "../src/documents/document.ts";
import { queued } from "./queued.ts";
import { check, figure, measured, startTable } from "./report.ts";
import { cycled, generatedSentences, joinedTo, sentencesOf, writeInput } from "./texts.ts";
import type { Workspace } from "./workspace.ts";

const FAST = ["--profile", "fast"];

/** Ten times the input, and a worker's memory on the largest KB. */
export async function scaling(workspace: Workspace): Promise<void> {
  const [kb, output] = [await workspace.kb("open"), join(workspace.folder, "output.jsonl")];
  const articles = await workspace.documents("open", "aida-train");
  const row = startTable("Ten times the input, `fast`", ["work", "a tenth (s)", "whole (s)", "ratio", "peak MB"]);
  const works: [string, (tenths: number) => Document[]][] = [
    ["one text of 1,000,000 characters", (tenths) => joinedTo(articles, 100_000 * tenths, 1)],
    ["100,000 sentences", (tenths) => cycled(sentencesOf(articles), 10_000 * tenths)],
  ];
  for (const [label, documentsOf] of works) {
    const link = (tenths: number): ReturnType<typeof measured> =>
      measured(["link", writeInput(workspace, documentsOf(tenths)), ...FAST, "--kb", kb, "-o", output]);
    const [tenth, whole] = [await link(1), await link(10)];
    row(label, ...[tenth.seconds, whole.seconds, whole.seconds / tenth.seconds, whole.megabytes].map(figure));
    check(whole.seconds <= 12 * tenth.seconds, `ten times the input takes at most 12 times as long: ${label}`);
  }

  const full = await workspace.kb("full");
  const input = writeInput(workspace, await generatedSentences(full, 30_000));
  const { seconds, workerMegabytes } = await queued(workspace, full, [input, ...FAST, "-o", output], [2]);
  console.log(
    `\nOn \`full\`, a worker of two threads links 30,000 sentences in ${figure(seconds)} s, within ${figure(workerMegabytes)} MB.`,
  );
  check(workerMegabytes <= 3000, "a worker on the full KB stays within 3 GB");
}
