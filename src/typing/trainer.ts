import { setImmediate } from "node:timers/promises";
import { seededRandom } from "../../models/random.ts";
import { Adam } from "../../models/typing/adam.ts";
import { batchOf, type Moments, type Sample } from "../../models/typing/batch.ts";
import { initialWeights } from "../../models/typing/design.ts";
import { type Ablation, HEADS, type Head } from "../../models/typing/heads.ts";
import { sigmoid } from "../../models/typing/layers.ts";
import { backpropagate } from "../../models/typing/loss.ts";
import { Network } from "../../models/typing/network.ts";
import type { Products } from "../../models/typing/product.ts";
import { Tape } from "../../models/typing/tape.ts";
import { rowsOf } from "../../models/vectors.ts";
import { inBatches } from "../batches.ts";
import { InputError } from "../errors.ts";
import { withAncestors } from "../kb/types.ts";
import { designOf, type EncoderId, TypingModel } from "./model.ts";
import { MomentCounter } from "./moments.ts";
import { type EncodedMention, sampleOf } from "./sample.ts";
import { FORMAT, loadWeights, saveWeights } from "./saved.ts";
import { TypingEvaluation, type TypingScores } from "./scores.ts";
import { Spill } from "./spill.ts";
import { chooseTypes, commonestTypes } from "./tree.ts";

export const MAX_TYPES = 1000;
const BATCH_SIZE = 128;
const DEFAULT_EPOCHS = 6;
/** An epoch over a small set goes round it again, or it would learn next to nothing. */
const LEAST_EPOCH_STEPS = 16;

export interface TrainerOptions {
  head?: Head;
  /** The same examples in the same order, with the same seed, give the same model. Default: 1. */
  seed?: number;
  /** Passes over the examples. With development examples, the best epoch's model is kept. Default: 6. */
  epochs?: number;
  /** Only the commonest types are learnt. Default: 1,000. Size and time grow with them. */
  maxTypes?: number;
  without?: Ablation;
  /** Called after each batch, with the share of the training that is done. */
  onProgress?: (fraction: number) => void;
}

export interface Trained {
  model: TypingModel;
  /** The epoch that the model is from. */
  epoch: number;
  /** On the development examples, if there are any. */
  dev?: TypingScores;
}

interface Example extends Sample {
  types: string[];
}

const merit = (scores?: TypingScores): number => (scores ? scores.strictAccuracy + scores.macroF1 + scores.microF1 : 0);

/**
 * Learns a typing model from mentions that are fed one at a time. It keeps about 7 KB of each on disk (12 KB for an
 * encoder 768 wide) and none in memory, so a pass may be dropped once its mentions are added.
 *
 * ```ts
 * const trainer = new TypingTrainer({ name, graphKey: encoder.graphKey });
 * trainer.add({ pass, text, span }, ["/location/city"]);
 * const { model } = await trainer.train({ seed: 1 }).finally(() => trainer.close());
 * ```
 */
export class TypingTrainer {
  readonly #encoder: EncoderId;
  readonly #examples = { training: new Spill<Example>(), dev: new Spill<Example>() };
  readonly #counts = new Map<string, number>();
  readonly #moments = new MomentCounter();
  #contextWidth = 0;

  constructor({ name, graphKey }: EncoderId) {
    this.#encoder = { name, graphKey };
  }

  /** How many mentions have been added, and how many types the training ones have. */
  get counts(): { training: number; dev: number; types: number } {
    return { training: this.#examples.training.length, dev: this.#examples.dev.length, types: this.#counts.size };
  }

  /** Adds a mention with its gold paths, whose ancestors are implied. One without any teaches nothing, and is left out. */
  add(mention: EncodedMention, paths: string[], part: "training" | "dev" = "training"): void {
    if (paths.length === 0) return;
    const example = { ...sampleOf(mention), types: withAncestors(paths) };
    this.#examples[part].push(example);
    if (part === "dev") return;
    this.#contextWidth = mention.pass.last.length / mention.pass.ids.length;
    this.#moments.add(example.mention);
    for (const type of example.types) this.#counts.set(type, (this.#counts.get(type) ?? 0) + 1);
  }

  /** Loads jax-js and trains, on this thread. It may be called again, with other options. */
  async train(options: TrainerOptions = {}): Promise<Trained> {
    const { head = HEADS[0], seed = 1, epochs = DEFAULT_EPOCHS, maxTypes = MAX_TYPES, without } = options;
    if (this.counts.training === 0) throw new InputError("no mention has a type to learn from");
    const { jaxProducts: products } = await import("../../models/typing/jax-products.ts");
    const types = commonestTypes(this.#counts, maxTypes);
    const paths = types.map(([type]) => type);
    const numbers = new Map(paths.map((type, number) => [type, number]));
    const moments = this.#moments.moments();
    const frame = {
      format: FORMAT,
      encoder: this.#encoder,
      head,
      without,
      types,
      contextWidth: this.#contextWidth,
      moments,
    } as const;
    const design = designOf(frame);
    const random = seededRandom(seed);
    const network = new Network(design, initialWeights(design, random));
    // Starting from each type's share saves the first epoch from learning that most types are rare.
    network.weights.typeBias.values.set(types.map(([, count]) => Math.log(count / (this.counts.training + 1 - count))));
    const adam = new Adam(network.weights);
    const steps = Math.max(LEAST_EPOCH_STEPS, Math.ceil(this.counts.training / BATCH_SIZE));
    const batches = inBatches(this.#endless(random), BATCH_SIZE);

    let best: Trained | undefined;
    for (let epoch = 1; epoch <= epochs; epoch++) {
      for (let step = 1; step <= steps; step++) {
        const examples = batches.next().value as Example[];
        const golds = examples.map((example) => example.types.flatMap((type) => numbers.get(type) ?? []));
        backpropagate(network, batchOf(examples, moments), golds, { products, random });
        adam.step();
        options.onProgress?.((epoch - 1 + step / steps) / epochs);
        // Lets timers and signals through.
        await setImmediate();
      }
      const weights = saveWeights(adam.averaged);
      const dev = this.#scoreDev(new Network(design, loadWeights(weights)), paths, moments, products);
      if (merit(dev) >= merit(best?.dev)) best = { model: TypingModel.fromJSON({ ...frame, weights }), epoch, dev };
    }
    return best!;
  }

  /** Frees the disk that the examples take. */
  close(): void {
    for (const spill of Object.values(this.#examples)) spill.close();
  }

  *#endless(random: () => number): Iterable<Example> {
    for (;;) yield* this.#examples.training.shuffled(random);
  }

  #scoreDev(network: Network, paths: string[], moments: Moments, { abT }: Products): TypingScores | undefined {
    if (this.counts.dev === 0) return undefined;
    const evaluation = new TypingEvaluation();
    for (const examples of inBatches(this.#examples.dev, BATCH_SIZE)) {
      const { values } = network.logits(new Tape(undefined, abT), batchOf(examples, moments));
      for (const [i, probabilities] of rowsOf(values.map(sigmoid), examples.length).entries())
        evaluation.add(examples[i].types, chooseTypes(paths, probabilities));
    }
    return evaluation.scores();
  }
}
