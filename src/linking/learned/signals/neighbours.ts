import { sparseDot } from "../../../../models/vectors.ts";
import { UNREACHED } from "../../../graph/path-kernel.ts";
import type { Contest } from "../contest.ts";
import type { Scene } from "../scene.ts";
import type { EntityTerms } from "../term-space.ts";
import type { Signal } from "./signal.ts";

const MIN_BELIEF = 0.15;
const REACH = 2;

interface Neighbour {
  terms: EntityTerms;
  /** Among the distances. */
  place: number;
  weight: number;
}

const closeness = (distance: number): number => (distance === UNREACHED ? 0 : 1 / (distance * distance * distance));

/** What the mentions near one are believed to be, and the mean of their beliefs in NIL. */
function neighboursOf(
  { mentions, distances, tools: { space } }: Scene,
  contest: Contest,
  at: number,
): { believed: Neighbour[]; nil: number } {
  const believed: Neighbour[] = [];
  let nil = 0.3;
  let count = 1;
  for (let near = Math.max(0, at - REACH); near <= at + REACH && near < mentions.length; near++) {
    const other = mentions[near];
    if (other.name.key === contest.name.key) continue;
    nil += other.nil;
    count++;
    for (let i = 0; i < other.beliefs.length; i++) {
      if (other.beliefs[i] < MIN_BELIEF) continue;
      const { entity } = other.candidates[i];
      believed.push({
        terms: space.of(entity),
        place: distances.placeOf(entity.number),
        weight: other.beliefs[i] / Math.abs(near - at),
      });
    }
  }
  return { believed, nil: nil / count };
}

/** A candidate's likeness to, and links with, what the mentions on either side are believed to be. */
export const neighbours: Signal = {
  group: "co-occurrence",
  stage: "mention",
  columns: "+neighbourText~ +neighbourKind~ +neighbourLinks~ neighboursNil",
  open(scene) {
    const { mentions, distances } = scene;
    let at = 0;
    return (contest) => {
      const { believed, nil } = neighboursOf(scene, contest, (at = mentions.indexOf(contest, at)));
      return ({ entity }) => {
        const own = scene.tools.space.of(entity);
        const place = distances.placeOf(entity.number);
        const sums = [0, 0, 0, nil];
        for (let i = 0; i < believed.length; i++) {
          const other = believed[i];
          if (other.place === place) continue;
          sums[0] += other.weight * sparseDot(own.vector, other.terms.vector);
          sums[1] += other.weight * sparseDot(own.kindVector, other.terms.kindVector);
          sums[2] +=
            other.weight *
            (closeness(distances.between(place, other.place)) + closeness(distances.between(other.place, place)));
        }
        return sums;
      };
    };
  },
};
