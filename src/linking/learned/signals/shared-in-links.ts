import { MISSING } from "../../../../models/forest.ts";
import { degree } from "../../../graph/link-graph.ts";
import type { Contest } from "../contest.ts";
import type { Scene } from "../scene.ts";
import { type Signal, UNIT } from "./signal.ts";

/** A hub shares in-links with everything, and is slow to ask. */
const MAX_IN_LINKS = 2000;
const MIN_BELIEF = 0.2;

/** Adds to, or takes from, the mark of each page that links to what a name is believed to be. */
function mark({ tools: { kb, marks } }: Scene, { candidates, beliefs }: Contest, sign: number): void {
  const { offsets, targets } = kb.graph.backward;
  for (let i = 0; i < candidates.length; i++) {
    const node = candidates[i].entity.number;
    const count = offsets[node + 1] - offsets[node];
    if (beliefs[i] < MIN_BELIEF || count > MAX_IN_LINKS) continue;
    const weight = (sign * Math.round(beliefs[i] / Math.sqrt(count || 1) / UNIT)) | 0;
    for (let edge = offsets[node]; edge < offsets[node + 1]; edge++) marks[targets[edge]] += weight;
  }
}

function sharedWithMarked({ tools: { kb, marks }, blindfold }: Scene, node: number): number[] {
  const { backward } = kb.graph;
  if (degree(backward, node) > MAX_IN_LINKS) return [MISSING, MISSING];
  let sum = 0;
  let shared = 0;
  let count = 0;
  for (let edge = backward.offsets[node]; edge < backward.offsets[node + 1]; edge++) {
    const source = backward.targets[edge];
    if (source === blindfold.page) continue;
    count++;
    sum += marks[source];
    if (marks[source] > 0) shared++;
  }
  return [(sum * UNIT) / Math.sqrt(count || 1), shared / (count + 2)];
}

/** How much the pages that link to a candidate also link to what the other names are believed to be. */
export const sharedInLinks: Signal = {
  group: "shared in-links",
  stage: "graph",
  columns: "+sharedInLinks~ +sharedShare~",
  open(scene, contests) {
    const values = new Map<Contest, number[][]>();
    for (const contest of scene.names) mark(scene, contest, 1);
    for (const contest of contests) {
      mark(scene, contest, -1);
      values.set(
        contest,
        contest.candidates.map(({ entity }) => sharedWithMarked(scene, entity.number)),
      );
      mark(scene, contest, 1);
    }
    for (const contest of scene.names) mark(scene, contest, -1);
    return (contest) => (_, place) => values.get(contest)![place];
  },
};
