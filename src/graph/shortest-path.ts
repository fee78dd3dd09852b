import { type Adjacency, degree, type LinkGraph, neighbours } from "./link-graph.ts";

/** One end of a two-ended search: the depth of every node reached, and the newest level. */
interface Search {
  outward: Adjacency;
  inward: Adjacency;
  depths: Map<number, number>;
  frontier: number[];
  radius: number;
}

function frontierEdges({ outward, frontier }: Search): number {
  return frontier.reduce((sum, node) => sum + degree(outward, node), 0);
}

/** Grows a search by one level. Once it touches the other, it keeps only the nodes where they meet, and gives those. */
function grow(search: Search, other: Search): number[] {
  const { offsets, targets } = search.outward;
  const level: number[] = [];
  const meetings = new Set<number>();
  search.radius++;
  for (const node of search.frontier) {
    for (let edge = offsets[node]; edge < offsets[node + 1]; edge++) {
      const next = targets[edge];
      if (other.depths.has(next)) meetings.add(next);
      else if (meetings.size === 0 && !search.depths.has(next)) {
        search.depths.set(next, search.radius);
        level.push(next);
      }
    }
  }
  search.frontier = level;
  return [...meetings];
}

/**
 * One shortest path, as its nodes from `source` to `target`, or undefined beyond `bound` links.
 * Of several, it prefers little-linked nodes, which say more than hubs, then the lower `idOf`.
 */
export function shortestPath(
  graph: LinkGraph,
  [source, target]: [number, number],
  bound: number,
  idOf: (node: number) => string,
): number[] | undefined {
  if (source === target) return [source];
  const size = (node: number): number => degree(graph.forward, node) + degree(graph.backward, node);
  const choose = (nodes: number[]): number =>
    nodes.reduce((a, b) => (size(a) < size(b) || (size(a) === size(b) && idOf(a) < idOf(b)) ? a : b));
  const start = (node: number, outward: Adjacency, inward: Adjacency): Search => ({
    outward,
    inward,
    depths: new Map([[node, 0]]),
    frontier: [node],
    radius: 0,
  });
  const wayBack = ({ inward, depths, radius }: Search, meeting: number): number[] => {
    const way = [meeting];
    for (let depth = radius - 1; depth >= 0; depth--) {
      way.push(choose(Array.from(neighbours(inward, way.at(-1)!).filter((node) => depths.get(node) === depth))));
    }
    return way.slice(1);
  };

  const ahead = start(source, graph.forward, graph.backward);
  const behind = start(target, graph.backward, graph.forward);
  while (ahead.radius + behind.radius < bound && ahead.frontier.length > 0 && behind.frontier.length > 0) {
    const meetings = frontierEdges(ahead) <= frontierEdges(behind) ? grow(ahead, behind) : grow(behind, ahead);
    if (meetings.length === 0) continue;
    const meeting = choose(meetings);
    return [...wayBack(ahead, meeting).reverse(), meeting, ...wayBack(behind, meeting)];
  }
  return undefined;
}
