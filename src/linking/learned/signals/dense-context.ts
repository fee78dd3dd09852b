import { dot } from "../../../../models/vectors.ts";
import { hasAlias } from "../wide-finder.ts";
import type { Signal } from "./signal.ts";

/** The encoder's cosines of an entity's text with the mention in its place, its surroundings and its passage. */
export const denseContext: Signal = {
  group: "dense context",
  stage: "dense",
  columns: "+denseMention~ +denseNear~ +densePassage~ secondBelief~ secondNil readTerms isNamedSo",
  open:
    ({ tools: { dense, space } }) =>
    (contest) => {
      const reading = dense!.reader.readings.get(contest)!;
      return (candidate, place) => [
        ...reading.slice(0, 3).map((vector) => dot(vector, dense!.reader.vectors.get(candidate.entity.number)!)),
        contest.beliefs[place],
        contest.nil,
        candidate.entity.description ? space.of(candidate.entity).vector.terms.length : 0,
        Number(hasAlias(candidate)),
      ];
    },
};
