import { dot } from "../../../../models/vectors.ts";
import type { Signal } from "./signal.ts";

/** The encoder's cosines of an entity's text with the mention in its place, its surroundings and its passage. */
export const denseContext: Signal = {
  group: "dense context",
  stage: "dense",
  columns: "+denseMention~ +denseNear~ +densePassage~ secondBelief~ secondNil",
  open:
    ({ tools: { dense } }) =>
    (contest) => {
      const reading = dense!.readings.get(contest)!;
      return ({ entity }, place) => [
        ...reading.map((vector) => dot(vector, dense!.vectors.get(entity.number)!)),
        contest.beliefs[place],
        contest.nil,
      ];
    },
};
