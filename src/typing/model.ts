import { ModelError } from "../../models/error.ts";
import { batchOf } from "../../models/typing/batch.ts";
import { type Design, shapesOf } from "../../models/typing/design.ts";
import { sigmoid } from "../../models/typing/layers.ts";
import { Network } from "../../models/typing/network.ts";
import { Tape } from "../../models/typing/tape.ts";
import { describeNewerFormat } from "../errors.ts";
import { type EncodedMention, sampleOf } from "./sample.ts";
import { FORMAT, loadWeights, type SavedTypingModel, savedSchema } from "./saved.ts";
import { chooseTypes, hierarchyOf } from "./tree.ts";

/** An encoder's hub name or folder, and its `Encoder.graphKey`. */
export type EncoderId = SavedTypingModel["encoder"];

export function designOf({ head, without, types, contextWidth, moments }: Omit<SavedTypingModel, "weights">): Design {
  return { head, without, ...hierarchyOf(types), contextWidth, mentionWidth: moments.means.length };
}

/**
 * Types mentions from a pass that the encoder has already made. It is plain JavaScript, and never loads jax-js.
 *
 * ```ts
 * const pass = await encoder.tokenVectors(text);
 * model.choose(model.probabilities({ pass, text, span: { start: 0, end: 5 } })); // ["/location", "/location/city"]
 * ```
 */
export class TypingModel {
  /** Every type's path, each after its ancestors. */
  readonly types: readonly string[];
  /** The encoder that it was made for. */
  readonly encoder: EncoderId;
  readonly #saved: SavedTypingModel;
  readonly #network: Network;

  private constructor(saved: SavedTypingModel) {
    this.#saved = saved;
    this.types = saved.types.map(([type]) => type);
    this.encoder = saved.encoder;
    this.#network = new Network(designOf(saved), loadWeights(saved.weights));
  }

  /** Reads what `toJSON` gave, or throws a `ModelError` that names `source`. */
  static fromJSON(value: unknown, source = "the typing model"): TypingModel {
    const format = (value as Partial<SavedTypingModel> | null | undefined)?.format;
    if (typeof format === "number" && format > FORMAT)
      throw new ModelError(describeNewerFormat(source, "typing model", format, FORMAT));
    const { data } = savedSchema.safeParse(value);
    const isWhole = (saved: SavedTypingModel): boolean =>
      Object.entries(shapesOf(designOf(saved))).every(([name, [rows, columns]]) => {
        const matrix = saved.weights[name];
        return matrix?.scales.length === rows && Buffer.byteLength(matrix.bytes, "base64") === rows * columns;
      });
    if (!data || !isWhole(data)) throw new ModelError(`${source} is damaged, or is no typing model; train it again`);
    return new TypingModel(data);
  }

  /** A value for `JSON.stringify`, of about 1 MB. The model read from it gives exactly the same probabilities. */
  toJSON(): SavedTypingModel {
    return this.#saved;
  }

  /** Whether an encoder gives the vectors that this model learnt from. `probabilities` cannot tell, so ask first. */
  fits({ graphKey }: Pick<EncoderId, "graphKey">): boolean {
    return graphKey === this.encoder.graphKey;
  }

  /** A probability for each of `types`, in their order. Each stands alone, so a child's may exceed its parent's. */
  probabilities(mention: EncodedMention): Float32Array {
    const batch = batchOf([sampleOf(mention)], this.#saved.moments);
    return this.#network.logits(new Tape(), batch).values.map(sigmoid);
  }

  /** Every type at 0.5 or more, else the best one, each after its ancestors. Never empty. */
  choose(probabilities: Float32Array): string[] {
    return chooseTypes(this.types, probabilities);
  }
}
