// The small layers on top of the encoder, as models/finetune/finetune.py trains them.
import { spellingsOf } from "../bert-config.ts";
import type { Safetensors } from "../safetensors.ts";
import { timesTransposed } from "../typing/product.ts";
import { dot, rowsOf } from "../vectors.ts";

const TYPE_HEADS = 8;
const NORM_EPSILON = 1e-5;

/** A softmax over all the logits. */
export function sharesOf(logits: number[]): number[] {
  const most = Math.max(...logits);
  const powers = logits.map((logit) => Math.exp(logit - most));
  const total = powers.reduce((sum, power) => sum + power, 0);
  return powers.map((power) => power / total);
}

function layerNorm(values: Float32Array): Float32Array {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const centred = values.map((value) => value - mean);
  const deviation = Math.sqrt(dot(centred, centred) / values.length + NORM_EPSILON);
  return centred.map((value) => value / deviation);
}

export class Heads {
  readonly #weights: Safetensors;
  readonly #loaded = new Map<string, Float32Array>();

  constructor(weights: Safetensors) {
    this.#weights = weights;
  }

  #values(name: string): Float32Array {
    if (!this.#loaded.has(name)) this.#loaded.set(name, this.#weights.read(spellingsOf(name)).values);
    return this.#loaded.get(name)!;
  }

  linear(input: Float32Array, name: string): Float32Array {
    const [values, bias] = [this.#values(`${name}.weight`), this.#values(`${name}.bias`)];
    const columns = input.length;
    const product = timesTransposed({ rows: 1, columns, values: input }, { rows: bias.length, columns, values });
    return product.map((value, out) => value + bias[out]);
  }

  /** One side of the affinity, which is the scaled product of the two. */
  affinityVector(pooled: Float32Array, side: "text" | "entity"): Float32Array {
    const [mean, scale] = [this.#values(`affinity.${side}.mean`), this.#values(`affinity.${side}.scale`)];
    return this.linear(
      pooled.map((value, i) => scale[i] * (value - mean[i])),
      `affinity.${side}`,
    );
  }

  /** Dense, ReLU, dense. */
  logits(input: Float32Array, head: "link" | "type" | "attention"): Float32Array {
    return this.linear(
      this.linear(input, `${head}.hidden`).map((value) => Math.max(0, value)),
      `${head}.out`,
    );
  }

  /** The head that a ready cross-encoder comes with. */
  relevance(cls: Float32Array): number {
    return this.linear(this.linear(cls, "pooler.dense").map(Math.tanh), "classifier")[0];
  }

  /** MFF's type score, from the `[CLS]` vectors of the masked text and of a description. */
  typeMatch(mention: Float32Array, entity: Float32Array): number {
    // [heads, head width]
    const project = (input: Float32Array, part: string): Float32Array[] =>
      rowsOf(this.linear(input, `attention.${part}`), TYPE_HEADS);
    const [keys, values] = [project(entity, "key"), project(entity, "value")];
    const attended = project(mention, "query").flatMap((query) => {
      const shares = sharesOf(keys.map((key) => dot(query, key) / Math.sqrt(query.length)));
      return Array.from(query, (_, i) => shares.reduce((sum, share, head) => sum + share * values[head][i], 0));
    });
    return this.logits(layerNorm(Float32Array.from(attended)), "attention")[0];
  }
}
