import type { CrossEncoder } from "../../../models/cross/cross-encoder.ts";
import { sharesOf } from "../../../models/cross/heads.ts";
import { entityText } from "../../kb/entity-text.ts";
import type { Span } from "../../text/offsets.ts";
import { type Ranking, rescored, winnerOf } from "../ranking.ts";

/** An answer that is surer than this is left as it is. */
const SURE = 0.98;
/** The cross-encoder reads the best candidates that have this much of a chance. */
const MIN_SCORE = 0.004;
const MAX_CONTENDERS = 8;
const LEAST_NIL = 1e-6;

/** A contender's logit is `belief` × the log of its score + `match` × the cross-encoder's + `bias`. NIL has only the first. */
export interface Combination {
  belief: number;
  match: number;
  bias: number;
}

/** Leaves every ranking as it is. */
export const NEUTRAL: Combination = { belief: 1, match: 0, bias: 0 };

/** The cross-encoder's logits for a ranking's first candidates; none unless it is a close call. */
export async function matchesOf(encoder: CrossEncoder, text: string, span: Span, ranking: Ranking): Promise<number[]> {
  if ((winnerOf(ranking)?.score ?? ranking.nil ?? 1) >= SURE) return [];
  const query = encoder.sequences.text(text, span);
  const matches: number[] = [];
  for (const { entity, score } of ranking.candidates.slice(0, MAX_CONTENDERS))
    if (score >= MIN_SCORE) matches.push(await encoder.match(query, entityText(entity)));
  return matches;
}

/** The probabilities of the contenders and then of NIL. They divide anew what they had together. */
function combinedShares(
  { candidates, nil = 0 }: Ranking,
  matches: number[],
  { belief, match, bias }: Combination,
): number[] {
  const logits = matches.map((logit, i) => belief * Math.log(candidates[i].score) + match * logit + bias);
  const total = matches.reduce((sum, _, i) => sum + candidates[i].score, nil);
  return sharesOf([...logits, belief * Math.log(Math.max(LEAST_NIL, nil))]).map((share) => share * total);
}

export function combined(ranking: Ranking, matches: number[], combination: Combination): Ranking {
  if (matches.length === 0) return ranking;
  const shares = combinedShares(ranking, matches, combination);
  const nilRatio = shares.at(-1)! / Math.max(LEAST_NIL, ranking.nil ?? 0);
  const candidates = ranking.candidates.map((candidate, i) => {
    if (i >= matches.length) return candidate;
    const signals = { ...candidate.signals, balanced: candidate.score, match: matches[i] };
    return { ...rescored(candidate, shares[i], "cross-encoder", nilRatio), signals };
  });
  const next = { ...ranking, candidates: candidates.sort((a, b) => b.score - a.score), nil: shares.at(-1) };
  // The paths that were found support the old winner.
  return winnerOf(next)?.entity === winnerOf(ranking)?.entity ? next : { ...next, support: undefined };
}
