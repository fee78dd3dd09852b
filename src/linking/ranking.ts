import type { Support } from "../documents/document.ts";
import type { KbEntity } from "../kb/knowledge-base.ts";
import type { Name } from "./names.ts";

export interface ScoredCandidate {
  entity: KbEntity;
  score: number;
  signals: Record<string, number>;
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

/** The `prior` profile. */
export function rankByPrior({ candidates }: Name): Ranking {
  return { candidates: candidates.map(({ entity, prior }) => ({ entity, score: prior, signals: { prior } })) };
}
