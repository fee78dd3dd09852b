import type { Document } from "../src/documents/document.ts";
import { listFiles } from "../src/documents/read.ts";
import { InputError } from "../src/errors.ts";
import { CcksEvaluation } from "../src/evaluation/ccks-evaluation.ts";
import { Evaluation, type LinkError, type Measures, type Scores } from "../src/evaluation/evaluation.ts";
import { MAX_CANDIDATES } from "../src/linking/candidates.ts";
import { documentOptions } from "./input.ts";
import { kbDirectory } from "./kb-directory.ts";
import { type LinkingFlags, linkInput } from "./linking-run.ts";
import { amount, counted, percent, printJson, wantsJson } from "./output.ts";
import { table } from "./table.ts";

export interface EvalFlags extends LinkingFlags {
  errors: number;
}

const describeMeasures = ({ precision, recall, f1 }: Measures): string =>
  [precision, recall, f1].map(percent).join(", ");

function describeScores(scores: Scores, ccks: Measures | undefined): string {
  return table([
    ["documents", counted(scores.documents)],
    ["mentions", `${counted(scores.mentions)}, of which ${counted(scores.linkedMentions)} linked`],
    ["accuracy on linked mentions", percent(scores.accuracyLinked)],
    ["accuracy on all mentions", percent(scores.accuracyAll)],
    ["NIL precision, recall", [scores.nilPrecision, scores.nilRecall].map(percent).join(", ")],
    ["candidate recall", percent(scores.candidateRecall)],
    ["calibration error", percent(scores.calibrationError)],
    ["end-to-end precision, recall, F1", describeMeasures(scores)],
    ...(ccks ? [["CCKS precision, recall, F1", describeMeasures(ccks)]] : []),
  ]);
}

function describeErrors(errors: LinkError[], limit: number): string {
  const rows = errors
    .slice(0, limit)
    .map(({ document, start, end, text, kind, gold, predicted }) => [
      typeof document === "string" || typeof document === "number" ? String(document) : "",
      `${start}-${end}`,
      text,
      kind === "not in gold" ? "" : (gold ?? "NIL"),
      kind === "not found" ? "" : (predicted ?? "NIL"),
      kind,
    ]);
  const rest = errors.length > limit ? `\n… and ${counted(errors.length - limit)} more; see --errors and --json` : "";
  return table([["document", "span", "mention", "gold", "predicted", "error"], ...rows]) + rest;
}

export async function evalCommand(paths: string[], flags: EvalFlags): Promise<void> {
  const { profile, minScore, detect = false } = flags;
  const prepare = (document: Document): Document => {
    if (!document.mentions)
      throw new InputError('expected "mentions" with gold labels; a document without any has "mentions": []');
    return detect ? { text: document.text } : document;
  };
  const [evaluation, official] = [new Evaluation(), new CcksEvaluation()];
  let failed = 0;
  for await (const result of linkInput(
    { kb: await kbDirectory(flags), threads: flags.threads },
    { files: listFiles(paths), ...documentOptions(flags), prepare },
    { profile, minScore, topK: MAX_CANDIDATES },
  )) {
    if ("failure" in result) failed++;
    else for (const tally of [evaluation, official]) tally.add(result.document, result.linked, detect);
  }

  const [scores, ccks] = [evaluation.scores(), official.scores()];
  if (scores.mentions === 0)
    throw new InputError(
      'no mention has a gold label: give each an "entity", which is null for NIL, or in CCKS a "kb_id"',
    );
  if (wantsJson(flags))
    return printJson({ profile, detect, ...scores, ccks, failedDocuments: failed, errors: evaluation.errors });
  console.log(describeScores(scores, ccks));
  if (failed > 0) console.log(`\n${amount(failed, "documents")} could not be linked, which the figures leave out.`);
  if (evaluation.errors.length > 0) console.log(`\n${describeErrors(evaluation.errors, flags.errors)}`);
}
