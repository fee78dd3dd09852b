import { fromBase64, toBase64 } from "./forest.ts";
import { ridge } from "./ridge.ts";
import { dot, type SparseVector, sparseDot } from "./vectors.ts";

const PENALTY = 0.1;
/** Every example has this much in common with every other, so a context like none of them gets the usual answer. */
const BIAS = 0.05;
/** The terms that weigh the most are kept. */
const MAX_TERMS = 3000;

export type Context = SparseVector | Float32Array;

/** One use of a name. Its label is an id, or null for none. */
export interface Use {
  context: Context;
  label: string | null;
}

/** Tells the senses of one name apart by a linear function of the context. It is plain JSON, and holds no text. */
export interface SenseModel {
  labels: (string | null)[];
  /** How many uses had each label. */
  counts: number[];
  biases: number[];
  /** [labels × features] bytes in Base64, in steps of `step`. Empty for one label. */
  weights: string;
  step: number;
  /** For sparse contexts: the term of each feature, ascending, in Base64. */
  terms?: string;
}

const isDense = (context: Context): context is Float32Array => !("terms" in context);

const product = (a: Context, b: Context): number =>
  isDense(a) ? dot(a, b as Float32Array) : sparseDot(a, b as SparseVector);

/** For each feature, what each label makes of it. `shares` is [labels × uses]. */
function weightsOf(uses: Use[], shares: number[][]): [feature: number, weights: Float32Array][] {
  const byFeature = new Map<number, Float32Array>();
  for (const [use, { context }] of uses.entries()) {
    const values = isDense(context) ? context : context.weights;
    for (let i = 0; i < (isDense(context) ? context : context.terms).length; i++) {
      const feature = isDense(context) ? i : context.terms[i];
      const weights = byFeature.getOrInsertComputed(feature, () => new Float32Array(shares.length));
      for (let label = 0; label < shares.length; label++) weights[label] += shares[label][use] * values[i];
    }
  }
  return [...byFeature];
}

const largestOf = (weights: Float32Array): number =>
  weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0);

function heaviest(features: [number, Float32Array][]): [number, Float32Array][] {
  const sized = features.map((feature) => ({ feature, size: largestOf(feature[1]) }));
  const kept = sized.sort((a, b) => b.size - a.size).slice(0, MAX_TERMS);
  return kept.map(({ feature }) => feature).sort(([a], [b]) => a - b);
}

/** Fits a model to each of some subsets of a name's uses, given by their places. An empty subset gets none. */
export function fitSenses(all: Use[], subsets: number[][]): (SenseModel | undefined)[] {
  let products: number[][] | undefined;
  return subsets.map((places) => {
    const uses = places.map((place) => all[place]);
    const labels = [...new Set(uses.map(({ label }) => label))];
    const targets = labels.map((label) => uses.map((use) => Number(use.label === label)));
    const sum = (values: number[]): number => values.reduce((total, value) => total + value);
    const counts = targets.map(sum);
    if (labels.length < 2) return labels.length > 0 ? { labels, counts, biases: [1], weights: "", step: 0 } : undefined;

    products ??= all.map((a, i) => all.slice(0, i + 1).map((b) => product(a.context, b.context) + BIAS));
    const gram = places.map((i) => places.map((j) => products![Math.max(i, j)][Math.min(i, j)]));
    const shares = ridge(gram, targets, PENALTY);
    const hasTerms = !isDense(uses[0].context);
    const features = hasTerms ? heaviest(weightsOf(uses, shares)) : weightsOf(uses, shares);
    const step = features.reduce((most, [, weights]) => Math.max(most, largestOf(weights)), 1e-9) / 127;
    const bytes = labels.flatMap((_, label) => features.map(([, weights]) => Math.round(weights[label] / step)));
    return {
      labels,
      counts,
      biases: shares.map((own) => Math.round(1e4 * BIAS * sum(own)) / 1e4),
      weights: toBase64(Int8Array.from(bytes)),
      step,
      terms: hasTerms ? toBase64(Int32Array.from(features, ([term]) => term)) : undefined,
    };
  });
}

/** Each model is decoded when it is first asked. */
const decoded = new WeakMap<SenseModel, Context[]>();

function rowsOf({ labels, weights, step, terms }: SenseModel): Context[] {
  const values = Float32Array.from(new Int8Array(fromBase64(weights)), (byte) => byte * step);
  const [features, width] = [
    terms === undefined ? undefined : [...new Int32Array(fromBase64(terms))],
    values.length / labels.length,
  ];
  return labels.map((_, label) => {
    const row = values.subarray(label * width, (label + 1) * width);
    return features ? { terms: features, weights: row } : row;
  });
}

/** For each of a model's labels, about the chance that a context has it. */
export function scoreSenses(model: SenseModel, context: Context): number[] {
  if (model.labels.length < 2) return model.biases;
  if (!decoded.has(model)) decoded.set(model, rowsOf(model));
  return decoded.get(model)!.map((row, label) => model.biases[label] + product(row, context));
}
