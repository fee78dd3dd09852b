import { DirectedGraph } from "graphology";
import { bidirectional } from "graphology-shortest-path";
import type { Support } from "../documents/document.ts";
import { DAMPING } from "../graph/importance-rank.ts";
import { UNREACHED } from "../graph/path-kernel.ts";
import { shortestPath } from "../graph/shortest-path.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import type { CandidateGraph } from "./candidate-graph.ts";
import type { Name } from "./names.ts";
import { type Ranking, winnerOf } from "./ranking.ts";

const SUPPORTERS = 3;

/** Finds, for one document, which candidates supported each winner, and along which hyperlinks. */
export class Explainer {
  readonly #kb: KnowledgeBase;
  /** The hyperlinks shown so far. Its keys are entity numbers, as an id like `constructor` would corrupt a search. */
  readonly #shown = new DirectedGraph();

  constructor(kb: KnowledgeBase) {
    this.#kb = kb;
  }

  addSupport(graph: CandidateGraph, importance: Float64Array, ranked: [Name, Ranking][]): void {
    const { nodes, weights, distances } = graph;
    const n = nodes.length;
    const outWeights = nodes.map((_, from) =>
      weights.subarray(from * n, (from + 1) * n).reduce((sum, weight) => sum + weight),
    );
    for (const [name, ranking] of ranked) {
      const entity = winnerOf(ranking)?.entity;
      const winner = nodes.findIndex((node) => node.name === name && node.entity.number === entity?.number);
      if (!entity || winner < 0) continue;
      ranking.support = nodes
        .map((_, from) => ({
          from,
          flow: (DAMPING * importance[from] * weights[from * n + winner]) / outWeights[from],
        }))
        .filter(({ flow }) => flow > 0)
        .sort((a, b) => b.flow - a.flow)
        .slice(0, SUPPORTERS)
        .map(({ from, flow }): Support => {
          const other = nodes[from].entity;
          const edge = winner * n + from;
          return {
            entity: other.id,
            name: other.name,
            mention: nodes[from].name.text,
            share: flow / importance[winner],
            weight: weights[edge],
            pathRelatedness: graph.pathRelatedness[edge],
            textSimilarity: graph.textSimilarity[edge],
            forward: this.#route(entity.number, other.number, distances[edge]),
            backward: this.#route(other.number, entity.number, distances[from * n + winner]),
          };
        });
    }
  }

  /** A shortest path. One through links already shown is best: it needs no search, and keeps the picture small. */
  #route(source: number, target: number, distance: number): string[] | null {
    if (distance === UNREACHED) return null;
    const idOf = (node: number): string => this.#kb.entity(node).id;
    for (const end of [source, target]) this.#shown.mergeNode(end);
    const known = bidirectional(this.#shown, source, target);
    if (known?.length === distance + 1) return known.map((key) => idOf(Number(key)));
    const path = shortestPath(this.#kb.graph, [source, target], distance, idOf)!;
    for (let i = 1; i < path.length; i++) this.#shown.mergeEdge(path[i - 1], path[i]);
    return path.map(idOf);
  }
}
