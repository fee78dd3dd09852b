import { LRUCache } from "lru-cache";
import type { Encoder } from "../../models/encoder.ts";
import { VectorCache } from "../../models/vector-cache.ts";
import { dot } from "../../models/vectors.ts";
import { entityText } from "../kb/entity-text.ts";
import type { KbEntity } from "../kb/knowledge-base.ts";
import { nounsOf } from "../text/nouns.ts";
import type { TextSpace } from "./text-space.ts";

// An entity's opening says what it is. Reading further took longer and was no more accurate.
const ENTITY_TOKENS = 48;
const PASSAGE_TOKENS = 256;

/** Text vectors from an ONNX encoder. Those of entities are cached on disk; a user's passages never are. */
export class DenseSpace implements TextSpace {
  readonly #encoder: Encoder;
  readonly #language: string;
  readonly #cache: VectorCache;
  readonly #descriptions = new LRUCache<number, Float32Array>({ max: 20_000 });
  readonly #nouns = new LRUCache<number, Float32Array>({ max: 20_000 });

  constructor(encoder: Encoder, language: string) {
    this.#encoder = encoder;
    this.#language = language;
    this.#cache = new VectorCache(encoder);
  }

  async descriptionCosines(entities: KbEntity[]): Promise<Float64Array> {
    const n = entities.length;
    const described = [...entities.keys()].filter((i) => entities[i].description !== "");
    const vectors = await this.#vectors(
      described.map((i) => entities[i]),
      this.#descriptions,
      (text) => text,
    );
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
    const nouns = (text: string): string => nounsOf(text, this.#language);
    const passageNouns = nouns(passage);
    if (passageNouns === "") return entities.map(() => 0);
    const context = await this.#encoder.embed(passageNouns, PASSAGE_TOKENS);
    const vectors = await this.#vectors(entities, this.#nouns, nouns);
    return vectors.map((vector) => dot(context, vector));
  }

  async close(): Promise<void> {
    await this.#cache.close();
    await this.#encoder.close();
  }

  async #vectors(
    entities: KbEntity[],
    recent: LRUCache<number, Float32Array>,
    prepare: (text: string) => string,
  ): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const entity of entities) {
      const vector = recent.get(entity.number) ?? (await this.#cache.embed(prepare(entityText(entity)), ENTITY_TOKENS));
      recent.set(entity.number, vector);
      vectors.push(vector);
    }
    this.#cache.save();
    return vectors;
  }
}
