import type { TokenRows } from "./attention.ts";
import { zeros } from "./product.ts";
import type { Quantised } from "./quantise.ts";

/** What the network reads of one mention. Token vectors are in bytes, as training keeps millions of them. */
export interface Sample {
  mention: Quantised;
  /** The nearest token first. Neither side is empty, as `[CLS]` and `[SEP]` count. */
  left: Quantised;
  right: Quantised;
  /** Hashes of its spelling. */
  features: number[];
}

/** Of each dimension of a token vector. The context's vectors are as the start of a mention's. */
export interface Moments {
  means: number[];
  deviations: number[];
}

export interface Batch {
  mention: TokenRows;
  left: TokenRows;
  right: TokenRows;
  features: number[][];
}

/** A batch's mention tokens are padded to a multiple of this, so that few shapes of product need compiling. */
const ROW_STEP = 32;

function standardised(parts: Quantised[], { means, deviations }: Moments, rowStep = 1): TokenRows {
  const starts = [0];
  for (const { scales } of parts) starts.push(starts.at(-1)! + scales.length);
  const columns = parts[0].bytes.length / parts[0].scales.length;
  const { rows, values } = zeros(Math.ceil(starts.at(-1)! / rowStep) * rowStep, columns);
  let to = 0;
  for (const { bytes, scales } of parts) {
    for (let row = 0; row < scales.length; row++, to += columns) {
      const scale = scales[row];
      for (let i = 0, at = row * columns; i < columns; i++)
        values[to + i] = (bytes[at + i] * scale - means[i]) / deviations[i];
    }
  }
  return { rows, columns, values, starts };
}

export function batchOf(samples: Sample[], moments: Moments): Batch {
  const part = (name: "mention" | "left" | "right"): Quantised[] => samples.map((sample) => sample[name]);
  return {
    mention: standardised(part("mention"), moments, samples.length === 1 ? 1 : ROW_STEP),
    left: standardised(part("left"), moments),
    right: standardised(part("right"), moments),
    features: samples.map(({ features }) => features),
  };
}
