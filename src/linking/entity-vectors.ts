import { LRUCache } from "lru-cache";
import type { VectorCache } from "../../models/vector-cache.ts";
import { entityText } from "../kb/entity-text.ts";
import type { KbEntity } from "../kb/knowledge-base.ts";

// An entity's opening says what it is. Reading further took longer and was no more accurate.
export const ENTITY_TOKENS = 48;

/** Entities' vectors: the latest in memory, and all on disk. */
export class EntityVectors {
  readonly #cache: VectorCache;
  readonly #prepare: (text: string) => string;
  /** By the entity itself, so that one set can serve several KBs. */
  readonly #recent = new LRUCache<KbEntity, Float32Array>({ max: 20_000 });

  /** `prepare` chooses what is read of an entity's text. */
  constructor(cache: VectorCache, prepare = (text: string): string => text) {
    this.#cache = cache;
    this.#prepare = prepare;
  }

  async of(entities: KbEntity[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const entity of entities) {
      const vector =
        this.#recent.get(entity) ?? (await this.#cache.embed(this.#prepare(entityText(entity)), ENTITY_TOKENS));
      this.#recent.set(entity, vector);
      vectors.push(vector);
    }
    this.#cache.save();
    return vectors;
  }
}
