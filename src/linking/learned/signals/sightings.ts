import { MISSING } from "../../../../models/forest.ts";
import type { Signal } from "./signal.ts";

/** How often the user's own documents name the entity beyond doubt, and among which words. */
export const sightings: Signal = {
  group: "sightings",
  stage: "name",
  columns: "+sightings~ +sightedContext~ hasSightings",
  open:
    ({ weights: { sightings: seen }, termWeights }) =>
    () =>
    ({ entity }) => {
      if (!seen) return [MISSING, MISSING, 0];
      const [count = 0, ...terms] = seen.get(entity.id) ?? [];
      return [Math.log1p(count), terms.reduce((sum, term) => sum + (termWeights.get(term) ?? 0), 0), 1];
    },
};
