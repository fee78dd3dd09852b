import { MISSING } from "../../../../models/forest.ts";
import { degree, neighbours } from "../../../graph/link-graph.ts";
import type { Contest } from "../contest.ts";
import { type Signal, UNIT } from "./signal.ts";

/** A hub shares in-links with everything, and is slow to ask. */
const MAX_IN_LINKS = 3000;
const MIN_BELIEF = 0.2;

/** How much the pages that link to a candidate also link to what the other names are believed to be. */
export const sharedInLinks: Signal = {
  group: "shared in-links",
  stage: "graph",
  columns: "+sharedInLinks~ +sharedShare~",
  open({ tools: { kb, marks }, names, blindfold }) {
    const { backward } = kb.graph;
    const mark = ({ candidates, beliefs }: Contest, sign: number): void => {
      for (const [i, { entity }] of candidates.entries()) {
        const count = degree(backward, entity.number);
        if (beliefs[i] < MIN_BELIEF || count > MAX_IN_LINKS || count === 0) continue;
        const weight = sign * Math.round(beliefs[i] / Math.sqrt(count) / UNIT);
        for (const source of neighbours(backward, entity.number)) marks[source] += weight;
      }
    };
    const values = new Map<Contest, number[][]>();
    for (const contest of names) mark(contest, 1);
    for (const contest of names) {
      mark(contest, -1);
      const measured = contest.candidates.map(({ entity }) => {
        if (degree(backward, entity.number) > MAX_IN_LINKS) return [MISSING, MISSING];
        let [sum, shared, count] = [0, 0, 0];
        for (const source of neighbours(backward, entity.number)) {
          if (source === blindfold.page) continue;
          count++;
          sum += marks[source];
          shared += Math.sign(marks[source]);
        }
        return [(sum * UNIT) / Math.sqrt(count || 1), shared / (count + 2)];
      });
      values.set(contest, measured);
      mark(contest, 1);
    }
    for (const contest of names) mark(contest, -1);
    return (contest) => (_, place) => values.get(contest)![place];
  },
};
