import type { Encoder } from "../../models/encoder.ts";
import { VectorCache } from "../../models/vector-cache.ts";
import { dot } from "../../models/vectors.ts";
import type { KbEntity } from "../kb/knowledge-base.ts";
import { nounsOf } from "../text/nouns.ts";
import { EntityVectors } from "./entity-vectors.ts";
import type { TextSpace } from "./text-space.ts";

const PASSAGE_TOKENS = 256;

/** Text vectors from an ONNX encoder. Those of entities are cached on disk; a user's passages never are. */
export class DenseSpace implements TextSpace {
  readonly #encoder: Encoder;
  readonly #language: string;
  readonly #cache: VectorCache;
  readonly #descriptions: EntityVectors;
  readonly #nouns: EntityVectors;

  constructor(encoder: Encoder, language: string) {
    this.#encoder = encoder;
    this.#language = language;
    this.#cache = new VectorCache(encoder);
    this.#descriptions = new EntityVectors(this.#cache);
    this.#nouns = new EntityVectors(this.#cache, (text) => nounsOf(text, language));
  }

  async descriptionCosines(entities: KbEntity[]): Promise<Float64Array> {
    const n = entities.length;
    const described = [...entities.keys()].filter((i) => entities[i].description !== "");
    const vectors = await this.#descriptions.of(described.map((i) => entities[i]));
    const cosines = new Float64Array(n * n);
    for (let a = 0; a < described.length; a++) {
      for (let b = 0; b <= a; b++) {
        cosines[described[a] * n + described[b]] = cosines[described[b] * n + described[a]] = dot(
          vectors[a],
          vectors[b],
        );
      }
    }
    return cosines;
  }

  async contextCosines(passage: string, entities: KbEntity[]): Promise<number[]> {
    const passageNouns = nounsOf(passage, this.#language);
    if (passageNouns === "") return entities.map(() => 0);
    const context = await this.#encoder.embed(passageNouns, PASSAGE_TOKENS);
    const vectors = await this.#nouns.of(entities);
    return vectors.map((vector) => dot(context, vector));
  }

  async close(): Promise<void> {
    await this.#cache.close();
    await this.#encoder.close();
  }
}
