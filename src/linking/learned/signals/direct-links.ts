import { type Signal, UNIT } from "./signal.ts";

/** The links between a candidate and the other names' candidates, by their priors. It is cheap enough for all of them. */
export const directLinks: Signal = {
  group: "paths",
  stage: "name",
  columns: "+linksOut~ +linksIn~ +rareLinks~ otherNames hasLinks",
  open({ tools: { kb, marks }, names, blindfold, hasLinks }) {
    const firsts = new Map(names.map((contest) => [contest, 0]));
    /** For each candidate of each name: its name, its prior, that over its entity's fame, and the next of the same entity. */
    const [owners, priors, rarities, nexts, nodes]: number[][] = [[], [], [], [], []];
    for (let owner = 0; owner < names.length; owner++) {
      const contest = names[owner];
      firsts.set(contest, nodes.length);
      for (const { entity, prior, popularity } of contest.candidates) {
        owners.push(owner);
        priors.push(Math.round(prior / UNIT));
        rarities.push(Math.round(prior / Math.log(Math.E + popularity) / UNIT));
        nexts.push(marks[entity.number]);
        marks[entity.number] = nodes.push(entity.number);
      }
    }
    const sums = new Int32Array(3 * nodes.length);
    const { offsets, targets } = kb.graph.forward;
    for (let from = 0; from < nodes.length; from++) {
      if (nodes[from] === blindfold.page) continue;
      for (let edge = offsets[nodes[from]], end = offsets[nodes[from] + 1]; edge < end; edge++) {
        for (let to = marks[targets[edge]] - 1; to >= 0; to = nexts[to] - 1) {
          if (owners[from] === owners[to] || nodes[to] === blindfold.page) continue;
          sums[3 * from] += priors[to];
          sums[3 * to + 1] += priors[from];
          sums[3 * from + 2] += rarities[to];
          sums[3 * to + 2] += rarities[from];
        }
      }
    }
    for (const node of nodes) marks[node] = 0;
    return (contest) => {
      const first = firsts.get(contest)!;
      return (_, place) => {
        const at = 3 * (first + place);
        return [sums[at] * UNIT, sums[at + 1] * UNIT, sums[at + 2] * UNIT, names.length - 1, Number(hasLinks)];
      };
    };
  },
};
