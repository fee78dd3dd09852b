import { UNREACHED } from "../../../graph/path-kernel.ts";
import type { Signal } from "./signal.ts";

const CONFIDENT = 0.8;
/** Negative, so that the array holds fractions from the start, and the code that fills it is compiled once. */
const ZEROS = Array.from({ length: 11 }, () => -0);

/** The belief of the other names that lies within one link, two, and the bound, in each direction. */
export const paths: Signal = {
  group: "paths",
  stage: "graph",
  columns:
    "+sameEntity +oneOut~ +oneIn~ +mutual~ +twoOut~ +twoIn~ +farOut +farIn +confidentLinks~ +linkedShare +nearShare",
  open({ names, distances }) {
    const total = names.reduce((sum, { nil }) => sum + 1 - nil, 0);
    return (contest) => {
      const others = total - (1 - contest.nil) + 0.5;
      return (_, place) => {
        const own = distances.places.get(contest)![place];
        const sums = ZEROS.slice();
        for (let n = 0; n < names.length; n++) {
          const other = names[n];
          if (other === contest) continue;
          const places = distances.places.get(other)!;
          for (let i = 0; i < places.length; i++) {
            const out = distances.between(own, places[i]);
            const back = distances.between(places[i], own);
            if (out === UNREACHED && back === UNREACHED) continue;
            const belief = other.beliefs[i];
            if (out === 0) {
              sums[0] += belief;
              continue;
            }
            if (out === 1) sums[1] += belief;
            if (back === 1) sums[2] += belief;
            if (out === 1 && back === 1) sums[3] += belief;
            if (out <= 2) sums[4] += belief / others;
            if (back <= 2) sums[5] += belief / others;
            if (out !== UNREACHED) sums[6] += belief / others / out;
            if (back !== UNREACHED) sums[7] += belief / others / back;
            if (out === 1 || back === 1) {
              if (belief > CONFIDENT) sums[8] += 1 / Math.log(Math.E + other.candidates[i].popularity);
              sums[9] += belief / others;
            }
            if (out <= 2 || back <= 2) sums[10] += belief / others;
          }
        }
        return sums;
      };
    };
  },
};
