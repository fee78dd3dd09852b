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
  /** The winner first; none for NIL. */
  candidates: ScoredCandidate[];
  support?: Support[];
}

/** The `prior` profile. */
export function rankByPrior({ candidates }: Name): Ranking {
  return { candidates: candidates.map(({ entity, prior }) => ({ entity, score: prior, signals: { prior } })) };
}
