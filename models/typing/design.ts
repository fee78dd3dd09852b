import { DIRECTIONS, type Hierarchy } from "./gcn.ts";
import type { Ablation, Head } from "./heads.ts";
import { zeros } from "./product.ts";
import type { Tensor } from "./tape.ts";

/** All that fixes a network but its weights. */
export interface Design extends Hierarchy {
  head: Head;
  without?: Ablation;
  mentionWidth: number;
  contextWidth: number;
}

// Saved models rest on these sizes. Multiples of 8 suit SIMD.
export const CONTEXT_TOKENS = 6;
export const FEATURE_BUCKETS = 8192;
/** A mention's token is placed by its distance from either end, up to this. */
export const PLACES = 4;
export const SLOTS = 4;
const ATTENTION_WIDTH = 16;
const FEATURE_WIDTH = 16;
const HIDDEN_WIDTH = 128;
const SLOT_WIDTH = 32;
const NODE_WIDTH = 8;

export type Weights = Record<string, Tensor>;

/** `spread` scales the random values that it starts with. */
type Shape = [rows: number, columns: number, spread?: number];

function headShapes({ head, parents: { length: types } }: Design): Record<string, Shape> {
  if (head === "flat") return { classifier: [types, HIDDEN_WIDTH, 1] };
  const width = head === "mla" ? SLOT_WIDTH : NODE_WIDTH;
  return {
    projection: [(head === "mla" ? SLOTS : types) * width, HIDDEN_WIDTH, 1],
    ...(head === "mla" && { typeEmbeddings: [types, width, 1] }),
    gates: [DIRECTIONS, width, 1],
    nodeBias: [types, width],
    classifier: [types, width, 1],
  };
}

export function shapesOf(design: Design): Record<string, Shape> {
  const { mentionWidth, contextWidth, parents } = design;
  return {
    mentionKeys: [ATTENTION_WIDTH, mentionWidth, 1],
    mentionQuery: [1, ATTENTION_WIDTH],
    mentionPlaces: [PLACES * PLACES, 1],
    contextQuery: [ATTENTION_WIDTH, mentionWidth, 1],
    leftKeys: [contextWidth, ATTENTION_WIDTH],
    rightKeys: [contextWidth, ATTENTION_WIDTH],
    leftPlaces: [CONTEXT_TOKENS, 1],
    rightPlaces: [CONTEXT_TOKENS, 1],
    features: [FEATURE_BUCKETS, FEATURE_WIDTH],
    hidden: [HIDDEN_WIDTH, mentionWidth + 2 * contextWidth + FEATURE_WIDTH, 1],
    hiddenBias: [1, HIDDEN_WIDTH],
    ...headShapes(design),
    typeBias: [1, parents.length],
  };
}

/** Weights to start training from. Attention starts as a plain mean. */
export function initialWeights(design: Design, random: () => number): Weights {
  return Object.fromEntries(
    Object.entries(shapesOf(design)).map(([name, [rows, columns, spread = 0]]) => {
      const { values } = zeros(rows, columns);
      if (spread > 0)
        for (let i = 0; i < values.length; i++) values[i] = ((2 * random() - 1) * spread) / Math.sqrt(columns);
      return [name, { rows, columns, values, gradient: new Float32Array(values.length) }];
    }),
  );
}
