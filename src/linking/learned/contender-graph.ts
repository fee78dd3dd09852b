import { importanceRank } from "../../graph/importance-rank.ts";
import { UNREACHED } from "../../graph/path-kernel.ts";
import { BSAED } from "../bsaed.ts";
import { type CandidateGraph, type CandidateNode, pathRelatedness } from "../candidate-graph.ts";
import type { Contest } from "./contest.ts";
import type { Scene } from "./scene.ts";

/** Enough to tell candidates apart, in a quarter of the steps. */
const TOLERANCE = 0.02;

/** A window's contenders as a candidate graph whose edges come from paths alone, with each one's Importance Rank. */
export interface ContenderGraph {
  graph: Omit<CandidateGraph, "textSimilarity">;
  importance: Float64Array;
  /** The node of each name's first contender. */
  firsts: Map<Contest, number>;
}

export function contenderGraph({ names, distances, tools }: Scene): ContenderGraph {
  const nodes: CandidateNode[] = [];
  const places: number[] = [];
  const firsts = new Map<Contest, number>();
  for (const contest of names) {
    firsts.set(contest, nodes.length);
    places.push(...distances.places.get(contest)!);
    for (const [i, { entity }] of contest.candidates.entries())
      nodes.push({ name: contest.name, entity, confidence: contest.beliefs[i] });
  }
  const n = nodes.length;
  const [lengths, weights] = [new Uint8Array(n * n).fill(UNREACHED), new Float64Array(n * n)];
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < a; b++) {
      const out = distances.between(places[a], places[b]);
      const back = distances.between(places[b], places[a]);
      if ((out === UNREACHED && back === UNREACHED) || nodes[a].name === nodes[b].name) continue;
      [lengths[a * n + b], lengths[b * n + a]] = [out, back];
      weights[a * n + b] = weights[b * n + a] = pathRelatedness(out, back, BSAED.decay, tools.bound);
    }
  }
  const importance = importanceRank(
    weights,
    Float64Array.from(nodes, ({ confidence }) => confidence),
    TOLERANCE,
  );
  return { graph: { nodes, distances: lengths, pathRelatedness: weights, weights }, importance, firsts };
}
