import type { SparseVector } from "../../../../models/vectors.ts";
import type { KbEntity } from "../../../kb/knowledge-base.ts";
import type { Contest } from "../contest.ts";
import type { Scene } from "../scene.ts";
import type { Signal } from "./signal.ts";

const MIN_BELIEF = 0.03;

/** For each candidate, the sum of its cosines with the other names' candidates, each by its belief. */
function likeness(
  names: Contest[],
  vectorOf: (entity: KbEntity) => SparseVector,
): (contest: Contest) => (entity: KbEntity) => number {
  const sum = (contests: Contest[]): Map<number, number> => {
    const sums = new Map<number, number>();
    for (const { candidates, beliefs } of contests) {
      for (let c = 0; c < candidates.length; c++) {
        if (beliefs[c] < MIN_BELIEF) continue;
        const { terms, weights } = vectorOf(candidates[c].entity);
        for (let i = 0; i < terms.length; i++) sums.set(terms[i], (sums.get(terms[i]) ?? 0) + beliefs[c] * weights[i]);
      }
    }
    return sums;
  };
  const all = sum(names);
  return (contest) => {
    const own = sum([contest]);
    return (entity) => {
      const { terms, weights } = vectorOf(entity);
      let total = 0;
      for (let i = 0; i < terms.length; i++) {
        const weight = all.get(terms[i]);
        if (weight !== undefined && !contest.name.terms.includes(terms[i]))
          total += weights[i] * (weight - (own.get(terms[i]) ?? 0));
      }
      return total;
    };
  };
}

/** Whether a candidate's description, and its kind, are like those of the others: a team among teams. */
export const coherence: Signal = {
  group: "co-occurrence",
  stage: "graph",
  columns: "+topic~ +topicShare +sameKind~ +sameKindShare",
  open({ names, tools: { space } }: Scene) {
    const topics = likeness(names, (entity) => space.of(entity).vector);
    const kinds = likeness(names, (entity) => space.of(entity).kindVector);
    return (contest) => {
      const [topicOf, kindOf] = [topics(contest), kinds(contest)];
      return ({ entity }) => {
        const [topic, kind] = [topicOf(entity), kindOf(entity)];
        return [topic, topic / names.length, kind, kind / names.length];
      };
    };
  },
};
