import { addContributions } from "../../../models/contributions.ts";
import { MISSING } from "../../../models/forest.ts";
import type { Ranking, ScoredCandidate } from "../ranking.ts";
import type { Verdict } from "./cascade.ts";
import type { Contest } from "./contest.ts";
import type { WideName } from "./names.ts";
import { COLUMNS, WIDTH } from "./signals/index.ts";
import type { Weights } from "./weights.ts";
import { type FoundCandidate, hasAlias } from "./wide-finder.ts";

const NO_SIGNALS = {};
/** Among as many candidates as a name can have, the best has more than this. */
const MIN_WINNING_SCORE = 0.003;

/** How much of a ranking is wanted. */
export type Detail = "winner" | "all" | "signals";

function signalsOf({ rows }: Contest, place: number): Record<string, number> {
  const values = COLUMNS.map(({ name, leadOf }, column): [string, number] => [
    name,
    leadOf === undefined ? rows[place * WIDTH + column] : MISSING,
  ]);
  return Object.fromEntries(values.filter(([, value]) => value !== MISSING));
}

/** What each group of signals added to a candidate's logit, over all the stages that scored it. */
function contributionsOf(verdict: Verdict, candidate: FoundCandidate): Record<string, number> {
  const credits = new Float64Array(WIDTH);
  const groups: Record<string, number> = { bias: 0 };
  for (const { forest, candidates, rows } of verdict) {
    const place = candidates.indexOf(candidate);
    if (forest && place >= 0) groups.bias += addContributions(forest, rows.subarray(place * WIDTH), credits);
  }
  for (const [column, { signal }] of COLUMNS.entries())
    if (credits[column] !== 0) groups[signal.group] = (groups[signal.group] ?? 0) + credits[column];
  return groups;
}

function nilShareOf({ wereGiven, candidates }: WideName, { nilShare, aliasNilShare = nilShare }: Weights): number {
  // Whoever gives the candidates says that no other entity is meant.
  if (wereGiven) return 1;
  return candidates.some(hasAlias) ? aliasNilShare : nilShare;
}

/** A candidate keeps the belief with which it left the running. Later contests divide what is left. */
export function rankingOf(verdict: Verdict, weights: Weights, detail: Detail): Ranking {
  const candidates: ScoredCandidate[] = [];
  const isExplained = detail === "signals" && !verdict[0].name.isPinned;
  let left = 1;
  for (let level = verdict.length - 1; level >= 0; level--) {
    const contest = verdict[level];
    const share = left;
    for (let place = 0; place < contest.candidates.length; place++) {
      const candidate = contest.candidates[place];
      if (level > 0 && verdict[level - 1].candidates.includes(candidate)) continue;
      const score = share * contest.beliefs[place];
      left -= score;
      if (level > 0 && detail === "winner" && score < MIN_WINNING_SCORE) continue;
      candidates.push({
        entity: candidate.entity,
        score,
        signals: detail === "signals" ? signalsOf(contest, place) : NO_SIGNALS,
        contributions: isExplained ? contributionsOf.bind(null, verdict, candidate) : undefined,
      });
    }
  }
  return {
    candidates: candidates.sort((a, b) => b.score - a.score),
    nil: Math.max(0, left) * nilShareOf(verdict[0].name, weights),
  };
}
