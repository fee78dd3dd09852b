import { DirectedGraph } from "graphology";
import { bidirectional, singleSourceLength } from "graphology-shortest-path";
import { type Adjacency, type LinkGraph, neighbours } from "../src/graph/link-graph.ts";
import { UNREACHED } from "../src/graph/path-kernel.ts";

export type Edge = [source: number, target: number];

function adjacencyOf(nodeCount: number, edges: Edge[]): Adjacency {
  const rows = Array.from({ length: nodeCount }, () => new Set<number>());
  for (const [source, target] of edges) rows[source].add(target);
  const offsets = new Uint32Array(nodeCount + 1);
  for (const [node, row] of rows.entries()) offsets[node + 1] = offsets[node] + row.size;
  return { offsets, targets: Uint32Array.from(rows.flatMap((row) => [...row].sort((a, b) => a - b))) };
}

const reversed = (edges: Edge[]): Edge[] => edges.map(([source, target]) => [target, source]);

export function graphOf(nodeCount: number, edges: Edge[]): LinkGraph {
  return { nodeCount, forward: adjacencyOf(nodeCount, edges), backward: adjacencyOf(nodeCount, reversed(edges)) };
}

export function edgesOf({ nodeCount, forward }: LinkGraph): Edge[] {
  return Array.from({ length: nodeCount }, (_, source) =>
    Array.from(neighbours(forward, source), (target): Edge => [source, target]),
  ).flat();
}

export function undirected(graph: LinkGraph): LinkGraph {
  const edges = edgesOf(graph);
  return graphOf(graph.nodeCount, [...edges, ...reversed(edges)]);
}

type AllDistances = (nodes: number[], bound: number) => Uint8Array;

/** The kernel's answer by graphology-shortest-path, in the two ways that it offers. */
export function graphologySearches(graph: LinkGraph): { perPair: AllDistances; perSource: AllDistances } {
  const copy = new DirectedGraph();
  for (let node = 0; node < graph.nodeCount; node++) copy.addNode(node);
  for (const [source, target] of edgesOf(graph)) copy.addEdge(source, target);
  const bounded = (lengths: number[], bound: number): Uint8Array =>
    Uint8Array.from(lengths, (length) => (length <= bound ? length : UNREACHED));
  return {
    perPair: (nodes, bound) =>
      bounded(
        nodes.flatMap((source) => nodes.map((target) => (bidirectional(copy, source, target)?.length ?? Infinity) - 1)),
        bound,
      ),
    perSource: (nodes, bound) =>
      bounded(
        nodes.flatMap((source) => {
          const lengths = singleSourceLength(copy, source);
          return nodes.map((target) => lengths[target] ?? Infinity);
        }),
        bound,
      ),
  };
}
