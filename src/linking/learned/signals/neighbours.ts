import type { Contest } from "../contest.ts";
import { cosine } from "../term-space.ts";
import type { Signal } from "./signal.ts";

const MIN_BELIEF = 0.1;
const REACH = 2;

/** A candidate's likeness to, and links with, what the mentions on either side are believed to be. */
export const neighbours: Signal = {
  group: "co-occurrence",
  stage: "mention",
  columns: "+neighbourText~ +neighbourKind~ +neighbourLinks~ neighboursNil",
  open({ mentions, distances, tools: { space } }) {
    const places = new Map<Contest, number>(mentions.map((mention, place) => [mention, place]));
    return (contest) => {
      const at = places.get(contest)!;
      const near = mentions
        .slice(Math.max(0, at - REACH), at + REACH + 1)
        .filter(({ name }) => name.key !== contest.name.key);
      const believed = near.flatMap((other) => {
        const closeness = 1 / Math.abs(places.get(other)! - at);
        return other.candidates.flatMap(({ entity }, i) =>
          other.beliefs[i] < MIN_BELIEF
            ? []
            : {
                terms: space.of(entity),
                place: distances.placeOf(entity.number),
                weight: closeness * other.beliefs[i],
              },
        );
      });
      const nil = near.reduce((sum, other) => sum + other.nil, 0.3) / (near.length + 1);
      return ({ entity }) => {
        const [own, place] = [space.of(entity), distances.placeOf(entity.number)];
        const sums = [0, 0, 0, nil];
        for (const other of believed) {
          if (other.place === place) continue;
          sums[0] += other.weight * cosine(own.vector, other.terms.vector);
          sums[1] += other.weight * cosine(own.kindVector, other.terms.kindVector);
          sums[2] +=
            other.weight * (distances.between(place, other.place) ** -3 + distances.between(other.place, place) ** -3);
        }
        return sums;
      };
    };
  },
};
