import { importanceRank } from "../../graph/importance-rank.ts";
import { UNREACHED } from "../../graph/path-kernel.ts";
import { BSAED } from "../bsaed.ts";
import { type CandidateGraph, type CandidateNode, pathRelatedness } from "../candidate-graph.ts";
import type { Contest } from "./contest.ts";
import type { Distances, Scene } from "./scene.ts";

/** Enough to tell candidates apart, in a quarter of the steps. */
const TOLERANCE = 0.02;

/** A window's contenders as a candidate graph whose edges come from paths alone, with each one's Importance Rank. */
export interface ContenderGraph {
  graph: Omit<CandidateGraph, "textSimilarity">;
  importance: Float64Array;
  /** The node of each name's first contender. */
  firsts: Map<Contest, number>;
}

function connect(
  { nodes, distances: lengths, weights }: ContenderGraph["graph"],
  places: number[],
  distances: Distances,
  bound: number,
): void {
  const n = nodes.length;
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < a; b++) {
      const out = distances.between(places[a], places[b]);
      const back = distances.between(places[b], places[a]);
      if ((out === UNREACHED && back === UNREACHED) || nodes[a].name === nodes[b].name) continue;
      lengths[a * n + b] = out;
      lengths[b * n + a] = back;
      weights[a * n + b] = weights[b * n + a] = pathRelatedness(out, back, BSAED.decay, bound);
    }
  }
}

export function contenderGraph({ names, distances, tools }: Scene): ContenderGraph {
  const nodes: CandidateNode[] = [];
  const places: number[] = [];
  const firsts = new Map<Contest, number>();
  for (const contest of names) {
    firsts.set(contest, nodes.length);
    for (let i = 0; i < contest.candidates.length; i++) {
      const { entity } = contest.candidates[i];
      nodes.push({ name: contest.name, entity, confidence: contest.beliefs[i] });
      places.push(distances.placeOf(entity.number));
    }
  }
  const weights = new Float64Array(nodes.length ** 2);
  const graph = { nodes, distances: new Uint8Array(weights.length).fill(UNREACHED), pathRelatedness: weights, weights };
  connect(graph, places, distances, tools.bound);
  return {
    graph,
    firsts,
    importance: importanceRank(weights, new Float64Array(nodes.map(({ confidence }) => confidence)), TOLERANCE),
  };
}
