import { type Choice, softmax } from "./choices.ts";
import { fromBase64, toBase64 } from "./forest.ts";

const BITS = 19;
/** A weight is kept as a byte, in steps of this. */
const STEP = 1 / 96;
const EPOCHS = 3;
const RATE = 0.05;

/** A choice by hashes alone: those of its setting, and those of each option. The last are those of none. */
export interface HashedChoice extends Omit<Choice, "rows"> {
  cues: number[];
  traits: number[][];
}

const placeOf = (cue: number, trait: number): number => Math.imul(cue ^ trait, trait | 1) >>> (32 - BITS);

function pairSum(weights: Int8Array | Float32Array, cues: number[], traits: number[]): number {
  let sum = 0;
  for (let t = 0; t < traits.length; t++)
    for (let c = 0; c < cues.length; c++) sum += weights[placeOf(cues[c], traits[t])];
  return sum;
}

/** A weight for each pair of a cue and a trait, found by their hashes. It holds no text. */
export class Associations {
  readonly #weights: Int8Array;

  constructor(weights = new Int8Array(1 << BITS)) {
    this.#weights = weights;
  }

  static load(saved: string): Associations {
    return new Associations(new Int8Array(fromBase64(saved)));
  }

  score(cues: number[], traits: number[]): number {
    return STEP * pairSum(this.#weights, cues, traits);
  }

  /** These weights, fitted further by AdaGrad to what the examples' logits get wrong. */
  trained(choices: HashedChoice[], random: () => number): Associations {
    const weights = new Float32Array(this.#weights);
    for (let i = 0; i < weights.length; i++) weights[i] *= STEP;
    const squares = new Float32Array(weights.length).fill(1);
    for (let step = 0; step < EPOCHS * choices.length; step++) {
      const { cues, traits, logits, gold, weight } = choices[Math.floor(random() * choices.length)];
      const none = pairSum(weights, cues, traits.at(-1)!);
      const shares = Float64Array.from(logits, (logit, i) => logit + pairSum(weights, cues, traits[i]) - none);
      const rest = softmax(shares, shares);
      for (const [i, share] of [...shares, rest].entries()) {
        const slope = weight * (share - Number(i === (gold < 0 ? shares.length : gold)));
        if (Math.abs(slope) < 0.01) continue;
        for (const trait of traits[i]) {
          for (const cue of cues) {
            const at = placeOf(cue, trait);
            weights[at] -= (RATE * slope) / Math.sqrt((squares[at] += slope * slope));
          }
        }
      }
    }
    const bytes = new Int8Array(weights.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = Math.max(-127, Math.min(127, Math.round(weights[i] / STEP)));
    return new Associations(bytes);
  }

  save(): string {
    return toBase64(this.#weights);
  }
}
