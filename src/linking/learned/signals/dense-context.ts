import { dot } from "../../../../models/vectors.ts";
import { overlap } from "../term-space.ts";
import { hasAlias } from "../wide-finder.ts";
import type { Signal } from "./signal.ts";

/** Trees are slow to learn a sum, and this one ranks better than either of its parts. */
const SPARSE_WEIGHT = 2;

/** The encoder's cosines of an entity's text with the mention in its place, its surroundings and its passage. */
export const denseContext: Signal = {
  group: "dense context",
  stage: "dense",
  columns: "+denseMention~ +denseNear~ +densePassage~ +bothContexts~ secondBelief~ secondNil readTerms isNamedSo",
  open:
    ({ tools: { dense, space }, termWeights }) =>
    (contest) => {
      const reading = dense!.reader.readings.get(contest)!.slice(0, 3);
      return (candidate, place) => {
        const { entity } = candidate;
        const [own, near, passage] = reading.map((vector) => dot(vector, dense!.reader.vectors.get(entity.number)!));
        const { vector } = space.of(entity);
        return [
          own,
          near,
          passage,
          near + SPARSE_WEIGHT * overlap(vector, termWeights, contest.name.terms),
          contest.beliefs[place],
          contest.nil,
          entity.description ? vector.terms.length : 0,
          Number(hasAlias(candidate)),
        ];
      };
    },
};
