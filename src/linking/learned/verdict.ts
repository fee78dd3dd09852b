import { MISSING } from "../../../models/forest.ts";
import type { Ranking, ScoredCandidate } from "../ranking.ts";
import type { Verdict } from "./cascade.ts";
import type { Contest } from "./contest.ts";
import { COLUMNS, WIDTH } from "./signals/index.ts";

const NO_SIGNALS = {};

function signalsOf({ rows }: Contest, place: number): Record<string, number> {
  const values = COLUMNS.map(({ name, leadOf }, column): [string, number] => [
    name,
    leadOf === undefined ? rows[place * WIDTH + column] : MISSING,
  ]);
  return Object.fromEntries(values.filter(([, value]) => value !== MISSING));
}

/** A candidate keeps the belief with which it left the running. Later contests divide what is left. */
export function rankingOf(verdict: Verdict, nilShare: number, explains: boolean): Ranking {
  const candidates: ScoredCandidate[] = [];
  let left = 1;
  for (let level = verdict.length - 1; level >= 0; level--) {
    const [contest, share] = [verdict[level], left];
    for (const [place, candidate] of contest.candidates.entries()) {
      if (verdict[level - 1]?.candidates.includes(candidate)) continue;
      const score = share * contest.beliefs[place];
      candidates.push({ entity: candidate.entity, score, signals: explains ? signalsOf(contest, place) : NO_SIGNALS });
      left -= score;
    }
  }
  const [{ name }] = verdict;
  // Whoever gives the candidates says that no other entity is meant.
  return {
    candidates: candidates.sort((a, b) => b.score - a.score),
    nil: Math.max(0, left) * (name.wereGiven ? 1 : nilShare),
  };
}
