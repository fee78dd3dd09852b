import type { TokenVectors } from "../../models/encoder.ts";
import type { Sample } from "../../models/typing/batch.ts";
import { CONTEXT_TOKENS } from "../../models/typing/design.ts";
import { zeros } from "../../models/typing/product.ts";
import { type Quantised, quantise } from "../../models/typing/quantise.ts";
import type { Span } from "../text/offsets.ts";
import { spellingFeatures } from "./features.ts";

const MENTION_TOKENS = 12;

/** A mention in a passage that the encoder has read. */
export interface EncodedMention {
  /** From `encoder.tokenVectors(text)`. It must reach the mention, and should go 6 tokens past it. */
  pass: TokenVectors;
  /** The very string that the encoder was given. */
  text: string;
  /** String indexes into that `text`, not into the document that it was cut from. */
  span: Span;
}

/** The last layer, and the third where that is another. An encoder cut at three layers gives the same one twice. */
function layersOf({ last, middle }: TokenVectors): Float32Array[] {
  return middle?.subarray(0, 16).some((value, i) => value !== last[i]) ? [last, middle] : [last];
}

/** The vectors of `count` tokens from `first` on, in the direction of `step`, each with its layers side by side. */
function gather(layers: Float32Array[], width: number, first: number, count: number, step: number): Quantised {
  const tokens = zeros(count, layers.length * width);
  for (let row = 0, to = 0; row < count; row++) {
    const from = (first + row * step) * width;
    for (const layer of layers) {
      tokens.values.set(layer.subarray(from, from + width), to);
      to += width;
    }
  }
  return quantise(tokens);
}

/** A mention's first token, and the one after its last. A span that holds no token takes the nearest one. */
export function tokensOf({ pass: { starts, ends }, span }: EncodedMention): [first: number, end: number] {
  const separator = starts.length - 1;
  const found = ends.findIndex((end) => end > span.start);
  const first = Math.min(found < 0 ? separator : found, separator - 1);
  let end = first + 1;
  while (end < separator && starts[end] < span.end) end++;
  return [first, end];
}

/** Cuts a mention and its context out of a pass. */
export function sampleOf(mention: EncodedMention): Sample {
  const { pass, text, span } = mention;
  const { starts, last } = pass;
  const separator = starts.length - 1;
  const width = last.length / starts.length;
  const [first, end] = tokensOf(mention);
  const before = Math.max(0, first - 1);
  return {
    mention: gather(layersOf(pass), width, first, Math.min(end - first, MENTION_TOKENS), 1),
    left: gather([last], width, before, Math.min(before + 1, CONTEXT_TOKENS), -1),
    right: gather([last], width, end, Math.min(separator + 1 - end, CONTEXT_TOKENS), 1),
    features: spellingFeatures(text, span),
  };
}
