import { MISSING } from "../../../../models/forest.ts";
import { dot } from "../../../../models/vectors.ts";
import { withAncestors } from "../../../kb/types.ts";
import type { Signal } from "./signal.ts";

/** How well the entity's types are those that the context implies: all of them, and the least likely. */
export const typeAgreement: Signal = {
  group: "types",
  stage: "dense",
  columns: "+typeAgreement~ +weakestType~",
  open({ tools }) {
    const { typing, hasOwnTypes } = tools.dense!;
    if (!typing || !hasOwnTypes) return undefined;
    return (contest) => {
      const implied = contest.typeChances(typing);
      const length = Math.sqrt(dot(implied, implied));
      return ({ entity }) => {
        const chances = withAncestors(entity.types).flatMap((type) => implied[typing.types.indexOf(type)] ?? []);
        if (chances.length === 0) return [MISSING, MISSING];
        const sum = chances.reduce((total, chance) => total + chance);
        return [sum / (length * Math.sqrt(chances.length) || 1), Math.min(...chances)];
      };
    };
  },
};
