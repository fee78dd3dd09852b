import { MISSING } from "../../../../models/forest.ts";
import { ROUTES } from "../retrieval.ts";
import { overlap, weightsByTerm } from "../term-space.ts";
import type { Signal } from "./signal.ts";

const MIN_PRIOR_RATIO = 0.02;
const NEAR_TERMS = 10;

/** The words that the passage shares with the rest of the entity's name and, for a close match, with its description. */
export const firstContext: Signal = {
  group: "sparse context",
  stage: "name",
  columns: "+firstContext~ +nameInText~ +rarestInText hasDescription passageLength",
  open:
    ({ tools: { space }, termWeights }) =>
    ({ name, candidates }) =>
    ({ entity, evidence, prior }) => {
      const terms = space.of(entity);
      let found = 0;
      let all = 0;
      let rarest = 0;
      for (let i = 0; i < terms.nameTerms.length; i++) {
        const term = terms.nameTerms[i];
        if (name.terms.includes(term)) continue;
        const rarity = space.rarity(term);
        all += rarity;
        if (!termWeights.has(term)) continue;
        found += rarity;
        rarest = Math.max(rarest, rarity);
      }
      // Reading a description is the dearest part of this stage, and most candidates are far-fetched.
      const isClose =
        (evidence.worth >= ROUTES.head && prior >= MIN_PRIOR_RATIO * candidates[0].prior) || name.wereGiven;
      const context = isClose ? overlap(terms.vector, termWeights, name.terms) : MISSING;
      return [context, all > 0 ? found / all : 0.5, rarest, Number(entity.description !== ""), termWeights.size];
    },
};

/** The words that the passage shares with each contender's description. */
export const sparseContext: Signal = {
  group: "sparse context",
  stage: "graph",
  columns: "+context~ descriptionLength",
  open:
    ({ tools: { space }, termWeights }) =>
    ({ name }) =>
    ({ entity }) => {
      const { vector } = space.of(entity);
      return [overlap(vector, termWeights, name.terms), vector.terms.length];
    },
};

/** The same for the few words on either side of one mention. */
export const nearContext: Signal = {
  group: "sparse context",
  stage: "mention",
  columns: "+nearContext~ +nextInName",
  open:
    (scene) =>
    ({ name, span }) => {
      const { space } = scene.tools;
      const { before, after } = scene.termsAround(span!, NEAR_TERMS);
      const near = weightsByTerm(space.vectorOf(before.concat(after)));
      const adjacent = before
        .slice(-1)
        .concat(after.slice(0, 1))
        .filter((term) => !name.terms.includes(term) && near.has(term));
      return ({ entity }) => {
        const { vector, nameTerms, kind } = space.of(entity);
        const fit = adjacent.reduce(
          (most, term) =>
            Math.max(
              most,
              nameTerms.includes(term) ? 3 : kind.includes(term) ? 2 : Number(vector.terms.includes(term)),
            ),
          0,
        );
        return [overlap(vector, near, name.terms), fit];
      };
    },
};
