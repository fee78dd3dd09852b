// What each profile fits on the development mentions. On its training mentions a cross-encoder is nearly always right,
// so there it would seem to need no other signal.
import { minimise } from "../../../models/cross/descent.ts";
import { fitFusion } from "../../../models/cross/fusion-trainer.ts";
import { seededRandom } from "../../../models/random.ts";
import { type Combination, combined, NEUTRAL } from "../../linking/cross/close-calls.ts";
import { FUSED, finalistsOf, fusedRows, type Mixture, mffRanker } from "../../linking/cross/mff.ts";
import { type Cutoff, multitaskRanker } from "../../linking/cross/multitask.ts";
import type { Reading } from "../../linking/cross/reader.ts";
import type { Ranking } from "../../linking/ranking.ts";
import { type Answer, accuracyOf, bestOf, lossOf } from "./answers.ts";

/** 0.05, 0.1, … 0.95 */
const STEPS = Array.from({ length: 19 }, (_, i) => (i + 1) / 20);
/** Holds a combination near the neutral one where there are few close calls. */
const RESTRAINT = 2;

export type MffSignal = Exclude<(typeof FUSED)[number], "match"> | "popularity";

/** `without` is for ablations. */
export function fitMff(answers: Answer<Reading>[], seed: number, without: MffSignal[] = []): Mixture {
  const examples = answers
    .map(([reading, gold]) => ({
      rows: fusedRows(reading),
      gold: finalistsOf(reading).findIndex(({ option }) => (option?.id ?? null) === gold),
    }))
    .filter(({ rows, gold }) => rows.length > 1 && gold >= 0);
  const isUsed = FUSED.map((signal) => !without.some((other) => other === signal));
  const fusion = fitFusion(examples, isUsed, seededRandom(seed));
  const shares = without.includes("popularity") ? [1] : [1, ...STEPS.filter((share) => share >= 0.5)];
  return bestOf(
    shares.map((fusionShare) => ({ fusion, fusionShare })),
    answers,
    mffRanker,
  );
}

export function fitMultitask(answers: Answer<Reading>[], hasNilCandidate: boolean): Cutoff {
  const cutoffs = (hasNilCandidate ? [undefined] : STEPS).map((threshold) => ({ threshold, sharpness: 1 }));
  const { threshold } = bestOf(cutoffs, answers, multitaskRanker);
  const sharpened = ([power]: number[]): Cutoff => ({ threshold, sharpness: Math.exp(power) });
  return sharpened(minimise((tried) => lossOf(answers, multitaskRanker(sharpened(tried))) + tried[0] ** 2, [0]));
}

/** A ranking by `balanced`, and the cross-encoder's logits for its contenders. */
export type Call = [ranking: Ranking, matches: number[]];

export const callRanker =
  (combination: Combination) =>
  ([ranking, matches]: Call): Ranking =>
    combined(ranking, matches, combination);

/** The combination with the least loss, drawn back towards `balanced` until it gets no fewer answers right. */
export function fitCombination(answers: Answer<Call>[]): Combination {
  const close = answers.filter(([[, matches]]) => matches.length > 0);
  const moved = ([belief, match, bias]: number[]): Combination => ({ belief: 1 + belief, match, bias });
  const change = minimise(
    (tried) => lossOf(close, callRanker(moved(tried))) + RESTRAINT * Math.hypot(...tried) ** 2,
    [0, 0, 0],
  );
  const floor = accuracyOf(close, ([ranking]) => ranking);
  return (
    [1, 0.75, 0.5, 0.25]
      .map((part) => moved(change.map((value) => value * part)))
      .find((combination) => combination.match > 0 && accuracyOf(close, callRanker(combination)) >= floor) ?? NEUTRAL
  );
}
