import { distance } from "fastest-levenshtein";
import { ROUTE_BITS, type Route } from "../retrieval.ts";
import { hasAlias } from "../wide-finder.ts";
import type { Signal } from "./signal.ts";

const ROUTES: Route[] = ["inflected", "demonym", "lead", "prefix", "suffix", "ends", "acronym", "misspelt", "piece"];
const BITS = ROUTES.map((route) => ROUTE_BITS[route]);

/** How the mention reaches the entity. */
export const routes: Signal = {
  group: "name match",
  stage: "name",
  columns: `+isAlias +isSpeltSo +routeWorth~ ${ROUTES.map((route) => `${route}Route`).join(" ")}`,
  open: () => () => (candidate) => {
    const { routes: bits, worth, isSpeltSo } = candidate.evidence;
    const values = [Number(hasAlias(candidate)), Number(isSpeltSo), worth];
    for (let i = 0; i < BITS.length; i++) values.push(bits & BITS[i] ? 1 : 0);
    return values;
  },
};

/** How alike the mention and the entity's own name are. */
export const nameMatch: Signal = {
  group: "name match",
  stage: "name",
  columns: "+nameMatch~ +spelling +mentionCovered nameCovered extraWords qualifier hasNumber lowerCaseName namesakes",
  open:
    ({ tools: { space } }) =>
    ({ name, candidates }) => {
      const rarities = name.terms.map((term) => space.rarity(term) + 0.01);
      const total = rarities.reduce((sum, rarity) => sum + rarity, 0) || 1;
      const namesakes = candidates.filter(({ entity }) => space.of(entity).headKey === name.bare).length;
      return ({ entity, evidence }) => {
        const { key, coreKey, headKey, nameTerms, headLength } = space.of(entity);
        // An alias that somebody listed is a name in its own right, however unlike the other.
        if (evidence.isListed && !nameTerms.some((term) => name.terms.includes(term)))
          return [3, 1, 1, 1, 0, 0, 0, 0, namesakes + 1];
        let covered = 0;
        let shared = 0;
        for (let i = 0; i < rarities.length; i++) {
          if (!nameTerms.includes(name.terms[i])) continue;
          covered += rarities[i];
          shared++;
        }
        return [
          key === name.reworded || (evidence.isListed && headKey === name.bare && coreKey !== name.reworded)
            ? 3
            : coreKey === name.reworded
              ? 2
              : Number(headKey === name.bare),
          headKey === name.bare ? 1 : 1 - distance(headKey, name.bare) / Math.max(headKey.length, name.bare.length),
          covered / total,
          Math.min(1, shared / (headLength || 1)),
          headLength - shared,
          coreKey !== key ? 2 : Number(headLength < nameTerms.length),
          Number(/\d/.test(key)),
          Number(/ [a-z]{4}/.test(entity.name)),
          namesakes,
        ];
      };
    },
};
