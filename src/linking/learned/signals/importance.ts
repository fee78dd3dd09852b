import { contenderGraph } from "../contender-graph.ts";
import type { Signal } from "./signal.ts";

/** Importance Rank over the contenders' paths, restarting at the first stage's beliefs. */
export const importance: Signal = {
  group: "Importance Rank",
  stage: "graph",
  columns: "+importance +importanceShare~",
  open(scene) {
    const { importance: ranks, firsts } = contenderGraph(scene);
    return (contest) => {
      const own = ranks.subarray(firsts.get(contest), firsts.get(contest)! + contest.candidates.length);
      const total = own.reduce((sum, rank) => sum + rank, 1e-6);
      return (_, place) => [own[place], own[place] / total];
    };
  },
};
