import { LRUCache } from "lru-cache";
import { INPUTS, OUTPUTS, type Precision } from "../bert-config.ts";
import { Safetensors } from "../safetensors.ts";
import type { Inputs, Session } from "../session.ts";
import { dot, meanOf, rowsOf } from "../vectors.ts";
import { openLayers } from "./graphs.ts";
import { Heads } from "./heads.ts";
import { type Query, Sequences } from "./sequences.ts";
import type { Start } from "./start.ts";

/** 64 MB a thread. */
const CACHED_FLOATS = 1 << 24;

export interface Tuning {
  /** The safetensors file that fine-tuning wrote. */
  path: string;
  /** Whether the link head reads the mention's tokens beside `[CLS]`. */
  readsSpan: boolean;
  /** How many layers stayed as they were. They read the text and the description apart. */
  frozen: number;
}

function concat(a: Float32Array, b: Float32Array): Float32Array {
  const joined = new Float32Array(a.length + b.length);
  joined.set(a);
  joined.set(b, a.length);
  return joined;
}

/** A transformer that reads a mention's context and a description together. All its scores are logits. */
export class CrossEncoder {
  readonly sequences: Sequences;
  readonly heads: Heads;
  readonly #tuning: Tuning | undefined;
  readonly #joint: Session;
  readonly #frozen: Session | undefined;
  /** What depends on one sequence alone. */
  readonly #cache = new LRUCache<string, Float32Array>({
    maxSize: CACHED_FLOATS,
    sizeCalculation: ({ length }) => length,
  });

  private constructor(start: Start, tuning: Tuning | undefined, joint: Session, frozen: Session | undefined) {
    this.sequences = new Sequences(start);
    this.heads = new Heads(new Safetensors(tuning?.path ?? start.files.weights));
    this.#tuning = tuning;
    this.#joint = joint;
    this.#frozen = frozen;
  }

  /** Without `tuning`, the model is a ready cross-encoder. */
  static async open(start: Start, tuning?: Tuning, precision: Precision = "int8"): Promise<CrossEncoder> {
    const firstLayer = tuning?.frozen ?? 0;
    const joint = await openLayers(start, tuning?.path, precision, { firstLayer, takesPlaces: true });
    const frozen =
      firstLayer > 0 ? await openLayers({ ...start, layers: firstLayer }, undefined, precision) : undefined;
    return new CrossEncoder(start, tuning, joint, frozen);
  }

  /** How well a description fits a mention. */
  async match(text: Query, description: string): Promise<number> {
    const readsSpan = this.#tuning?.readsSpan;
    const [query, entity] = [
      readsSpan ? text : this.sequences.withMention(text),
      this.sequences.description(description),
    ];
    const features = await this.#encode(query.ids, readsSpan ? [0, ...text.span] : [0], entity);
    if (!this.#tuning) return this.heads.relevance(features);
    return this.heads.logits(features, "link")[0] + (this.#frozen ? await this.#affinity(query, entity) : 0);
  }

  /** One for each type that the type head was trained on. */
  async types({ ids, span }: Query): Promise<Float32Array> {
    return this.heads.logits(await this.#encode(ids, [0, ...span]), "type");
  }

  /** What the context alone implies of a mention. */
  typeVector(text: Query): Promise<Float32Array> {
    return this.#encode(this.sequences.masked(text), [0]);
  }

  /** The same for an entity, from its description. */
  describe(description: string): Promise<Float32Array> {
    return this.#once(`described ${description}`, () => this.#encode(this.sequences.description(description), [0]));
  }

  async close(): Promise<void> {
    await Promise.all([this.#joint.close(), this.#frozen?.close()]);
  }

  async #once(key: string, make: () => Promise<Float32Array>): Promise<Float32Array> {
    const values = this.#cache.get(key) ?? (await make());
    this.#cache.set(key, values);
    return values;
  }

  /** [tokens × width], from the frozen layers. */
  #readApart(ids: number[]): Promise<Float32Array> {
    return this.#once(ids.join(), async () => (await this.#frozen!.run(ids)).get(OUTPUTS.last)!);
  }

  /** [places × width]. A second text loses its `[CLS]`. */
  async #encode(first: number[], places: number[], second: number[] = []): Promise<Float32Array> {
    const ids = [...first, ...second.slice(1)];
    const inputs: Inputs = { [INPUTS.places]: { data: Int32Array.from(places), dims: [places.length] } };
    if (this.#frozen) {
      const own = await this.#readApart(first);
      const width = own.length / first.length;
      const data = second.length > 0 ? concat(own, (await this.#readApart(second)).subarray(width)) : own;
      inputs[INPUTS.hidden] = { data, dims: [1, ids.length, width] };
    }
    return (await this.#joint.run(ids, first.length, inputs)).get(OUTPUTS.last)!;
  }

  async #affinity({ ids, span: [first, last] }: Query, entity: number[]): Promise<number> {
    const text = await this.#once(`text ${first} ${last} ${ids.join()}`, async () => {
      const rows = rowsOf(await this.#readApart(ids), ids.length);
      return this.heads.affinityVector(concat(meanOf(rows), meanOf(rows.slice(first, last + 1))), "text");
    });
    const described = await this.#once(`entity ${entity.join()}`, async () =>
      this.heads.affinityVector(meanOf(rowsOf(await this.#readApart(entity), entity.length)), "entity"),
    );
    return dot(text, described) / Math.sqrt(text.length);
  }
}
