import type { Support } from "../documents/document.ts";
import type { KbEntity } from "../kb/knowledge-base.ts";
import type { Name } from "./names.ts";

export interface ScoredCandidate {
  entity: KbEntity;
  score: number;
  signals: Record<string, number>;
  /** By group of signals. It is a function, as few candidates are ever shown. */
  contributions?: () => Record<string, number>;
}

/** A candidate with a new score, whose change of log-odds is credited to a group. NIL's chance grew by `nilRatio`. */
export function rescored(candidate: ScoredCandidate, score: number, group: string, nilRatio = 1): ScoredCandidate {
  const { contributions: before } = candidate;
  if (!before) return { ...candidate, score };
  const contributions = (): Record<string, number> => {
    const groups = before();
    return { ...groups, [group]: (groups[group] ?? 0) + Math.log(score / candidate.score / nilRatio) };
  };
  return { ...candidate, score, contributions };
}

/** What a profile makes of a name. */
export interface Ranking {
  /** The best first. */
  candidates: ScoredCandidate[];
  /** The chance of NIL. Without it, NIL is the answer only where there is no candidate. */
  nil?: number;
  /** What the context implies that the name is, with ancestors. They are the types of a NIL. */
  types?: string[];
  support?: Support[];
}

/** Undefined for NIL. */
export function winnerOf({ candidates: [best], nil = 0 }: Ranking): ScoredCandidate | undefined {
  return best?.score >= nil ? best : undefined;
}

/** A ranking whose winner, if it has over half, has its log-odds divided by a temperature. The order stays. */
export function tempered(ranking: Ranking, temperature: number): Ranking {
  const winner = winnerOf(ranking);
  const before = winner?.score ?? ranking.nil ?? 1;
  if (before <= 0.5 || before >= 1) return ranking;
  const after = 1 / (1 + (1 / before - 1) ** (1 / temperature));
  const scale = (1 - after) / (1 - before);
  const candidates = ranking.candidates.map((own) => ({ ...own, score: own === winner ? after : own.score * scale }));
  return { ...ranking, candidates, nil: winner ? (ranking.nil ?? 0) * scale : after };
}

/** The `prior` profile. */
export function rankByPrior({ candidates }: Name): Ranking {
  return {
    candidates: candidates.map(({ entity, prior }) => ({
      entity,
      score: prior,
      signals: { prior },
      contributions: () => ({ priors: prior }),
    })),
  };
}
