import { MAX_BOUND, type PathKernel, UNREACHED } from "../graph/path-kernel.ts";
import type { KbEntity } from "../kb/knowledge-base.ts";
import type { Name } from "./names.ts";
import type { TextSpace } from "./text-space.ts";

/** Among texts that are all unlike, the likest pair is noise, and is not scaled up to 1. */
const MIN_COSINE_RANGE = 0.3;

/** One candidate of one name. */
export interface CandidateNode {
  name: Name;
  entity: KbEntity;
  /** CM: sums to 1 over a name's nodes. */
  confidence: number;
}

/** The graph of a window's candidates. Each matrix is [nodes × nodes]; candidates of one name share no edge. */
export interface CandidateGraph {
  nodes: CandidateNode[];
  /** The links from a row's entity to a column's, or `UNREACHED`. */
  distances: Uint8Array;
  /** RePath. */
  pathRelatedness: Float64Array;
  /** SimText. */
  textSimilarity: Float64Array;
  weights: Float64Array;
}

export interface EdgeSettings {
  /** α: the part of an edge's weight that comes from paths. The rest comes from the descriptions. */
  pathShare: number;
  /** k: how fast relatedness falls with each further link. */
  decay: number;
}

/** RePath = exp(−k(d − 1)), where d is the mean of the two directions, and one without a path counts as the bound plus 1. */
export function pathRelatedness(forward: number, backward: number, decay: number, bound = MAX_BOUND): number {
  const length = (distance: number): number => (distance === UNREACHED ? bound + 1 : Math.max(1, distance));
  const mean = (length(forward) + length(backward)) / 2;
  return mean > bound ? 0 : Math.exp(-decay * (mean - 1));
}

/** SimText: a cosine's place between the mean and the highest of these, as unrelated texts still have much in common. */
function similarityScale(cosines: number[]): (cosine: number) => number {
  const mean = cosines.reduce((sum, cosine) => sum + Math.max(0, cosine), 0) / (cosines.length || 1);
  const range = Math.max(MIN_COSINE_RANGE, cosines.reduce((highest, cosine) => Math.max(highest, cosine), 0) - mean);
  return (cosine) => Math.min(1, Math.max(0, (cosine - mean) / range));
}

export async function buildCandidateGraph(
  nodes: CandidateNode[],
  kernel: PathKernel,
  space: TextSpace,
  { pathShare, decay }: EdgeSettings,
): Promise<CandidateGraph> {
  const n = nodes.length;
  // An entity may be a candidate of several names, and is searched and compared once.
  const entities = [...new Map(nodes.map(({ entity }) => [entity.number, entity])).values()];
  const numbers = entities.map(({ number }) => number);
  const rows = nodes.map(({ entity }) => numbers.indexOf(entity.number));
  const cell = (a: number, b: number): number => rows[a] * entities.length + rows[b];
  const forEachEdge = (visit: (a: number, b: number) => void): void => {
    for (let a = 0; a < n; a++) for (let b = 0; b < a; b++) if (nodes[a].name !== nodes[b].name) visit(a, b);
  };
  const entityDistances = kernel.distances(numbers);
  const cosines = await space.descriptionCosines(entities);
  const edgeCosines: number[] = [];
  forEachEdge((a, b) => rows[a] !== rows[b] && edgeCosines.push(cosines[cell(a, b)]));
  const similarityOf = similarityScale(edgeCosines);

  const graph: CandidateGraph = {
    nodes,
    distances: new Uint8Array(n * n),
    pathRelatedness: new Float64Array(n * n),
    textSimilarity: new Float64Array(n * n),
    weights: new Float64Array(n * n),
  };
  forEachEdge((a, b) => {
    const there = a * n + b;
    const back = b * n + a;
    graph.distances[there] = entityDistances[cell(a, b)];
    graph.distances[back] = entityDistances[cell(b, a)];
    const paths = pathRelatedness(graph.distances[there], graph.distances[back], decay);
    const text = similarityOf(cosines[cell(a, b)]);
    graph.pathRelatedness[there] = graph.pathRelatedness[back] = paths;
    graph.textSimilarity[there] = graph.textSimilarity[back] = text;
    graph.weights[there] = graph.weights[back] = pathShare * paths + (1 - pathShare) * text;
  });
  return graph;
}
