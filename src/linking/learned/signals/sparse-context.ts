import { MISSING } from "../../../../models/forest.ts";
import { overlap, weightsByTerm } from "../term-space.ts";
import type { Signal } from "./signal.ts";

const NEAR_TERMS = 10;

/** The words that the passage shares with the entity's description, and with the rest of its name. */
export const sparseContext: Signal = {
  group: "sparse context",
  stage: "name",
  columns: "+context~ +nameInText~ +rarestInText descriptionLength passageLength",
  open:
    ({ tools: { space }, termWeights }) =>
    ({ name }) =>
    ({ entity }) => {
      const { nameTerms, vector } = space.of(entity);
      let [found, all, rarest] = [0, 0, 0];
      for (const term of nameTerms) {
        if (name.terms.includes(term)) continue;
        const rarity = space.rarity(term);
        all += rarity;
        if (!termWeights.has(term)) continue;
        found += rarity;
        rarest = Math.max(rarest, rarity);
      }
      return [
        overlap(vector, termWeights, name.terms),
        all > 0 ? found / all : 0.5,
        rarest,
        entity.description ? vector.terms.length : MISSING,
        termWeights.size,
      ];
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
      const [before, after] = scene.termsAround(span!, NEAR_TERMS);
      const near = weightsByTerm(space.vectorOf([...before, ...after]));
      const adjacent = [...before.slice(-1), ...after.slice(0, 1)].filter(
        (term) => !name.terms.includes(term) && near.has(term),
      );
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
