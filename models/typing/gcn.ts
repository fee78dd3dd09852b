import { add, relu, sigmoid } from "./layers.ts";
import { addAt, dotAt, zeros } from "./product.ts";
import type { Tape, Tensor } from "./tape.ts";

/** The types as a tree, by their numbers. */
export interface Hierarchy {
  /** -1 for a type at the top. */
  parents: number[];
  /** P(type | its parent), which sums to 1 over siblings. */
  priors: number[];
}

const [SELF, UP, DOWN] = [0, 1, 2];
export const DIRECTIONS = 3;

export interface Edge {
  from: number;
  to: number;
  direction: number;
  weight: number;
}

/** A downward edge weighs the child's prior. Upward edges and self loops weigh 1. */
export function edgesOf({ parents, priors }: Hierarchy): Edge[] {
  return parents.flatMap((parent, type) => [
    { from: type, to: type, direction: SELF, weight: 1 },
    ...(parent < 0
      ? []
      : [
          { from: type, to: parent, direction: UP, weight: 1 },
          { from: parent, to: type, direction: DOWN, weight: priors[type] },
        ]),
  ]);
}

/** Sums what each node is sent. An edge's gate opens by its source's vector and its direction. */
function propagate(tape: Tape, nodes: Tensor, gates: Tensor, edges: Edge[], types: number): Tensor {
  const { rows, columns, values } = nodes;
  const mixed = zeros(rows, columns);
  const openings = new Float32Array((rows / types) * edges.length);
  for (let tree = 0, sent = 0; tree < rows; tree += types) {
    for (const { from, to, direction, weight } of edges) {
      const source = (tree + from) * columns;
      const opening = sigmoid(dotAt(values, source, gates.values, direction * columns, columns));
      openings[sent++] = opening;
      addAt(mixed.values, (tree + to) * columns, values, source, columns, weight * opening);
    }
  }
  return tape.result(mixed, (gradient) => {
    for (let tree = 0, sent = 0; tree < rows; tree += types) {
      for (const { from, to, direction, weight } of edges) {
        const source = (tree + from) * columns;
        const target = (tree + to) * columns;
        const opening = openings[sent++];
        const slope = weight * opening * (1 - opening) * dotAt(gradient, target, values, source, columns);
        addAt(nodes.gradient!, source, gradient, target, columns, weight * opening);
        addAt(nodes.gradient!, source, gates.values, direction * columns, columns, slope);
        addAt(gates.gradient!, direction * columns, values, source, columns, slope);
      }
    }
  });
}

/** Mixes each type with its parent and children. `nodes` is [trees·types × width], `bias` [types × width]. */
export function gatedGcn(tape: Tape, nodes: Tensor, gates: Tensor, bias: Tensor, edges: Edge[]): Tensor {
  return relu(tape, add(tape, propagate(tape, nodes, gates, edges, bias.rows), bias));
}
