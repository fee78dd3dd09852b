import { LRUCache } from "lru-cache";
import { entityText } from "../kb/entity-text.ts";
import type { KbEntity, KnowledgeBase } from "../kb/knowledge-base.ts";
import { nounsOf } from "../text/nouns.ts";
import { termsOf } from "../text/terms.ts";
import type { TextSpace } from "./text-space.ts";

/** Term weights, of length 1. */
type SparseVector = Map<number, number>;

/** Text vectors from TF-IDF over the KB's own names and descriptions. */
export class TfidfSpace implements TextSpace {
  readonly #kb: KnowledgeBase;
  readonly #idf = new LRUCache<number, number>({
    max: 100_000,
    memoMethod: (term) => Math.log((this.#kb.manifest.counts.entities + 1) / this.#kb.documentFrequency(term)),
  });
  readonly #descriptions = this.#entityVectors((text) => text);
  readonly #nouns = this.#entityVectors((text) => nounsOf(text, this.#kb.manifest.language));

  constructor(kb: KnowledgeBase) {
    this.#kb = kb;
  }

  async descriptionCosines(entities: KbEntity[]): Promise<Float64Array> {
    const n = entities.length;
    const cosines = new Float64Array(n * n);
    // By term, so that only the pairs that share one cost anything.
    const postings = new Map<number, number[]>();
    for (const [a, entity] of entities.entries()) {
      if (entity.description === "") continue;
      for (const [term, weight] of this.#descriptions.memo(entity.number)) {
        const posting = postings.getOrInsertComputed(term, () => []);
        posting.push(a, weight);
        for (let i = 0; i < posting.length; i += 2) {
          const b = posting[i];
          cosines[b * n + a] = cosines[a * n + b] += weight * posting[i + 1];
        }
      }
    }
    return cosines;
  }

  async contextCosines(passage: string, entities: KbEntity[]): Promise<number[]> {
    const context = this.#vectorOf(nounsOf(passage, this.#kb.manifest.language));
    return entities.map(({ number }) => {
      let cosine = 0;
      for (const [term, weight] of this.#nouns.memo(number)) cosine += weight * (context.get(term) ?? 0);
      return cosine;
    });
  }

  async close(): Promise<void> {}

  #entityVectors(prepare: (text: string) => string): LRUCache<number, SparseVector> {
    return new LRUCache({
      max: 20_000,
      memoMethod: (entity) => this.#vectorOf(prepare(entityText(this.#kb.entity(entity)))),
    });
  }

  #vectorOf(text: string): SparseVector {
    const vector: SparseVector = new Map();
    for (const term of termsOf(text, this.#kb.folding).hashes) vector.set(term, (vector.get(term) ?? 0) + 1);
    let squares = 0;
    for (const [term, count] of vector) {
      const weight = (1 + Math.log(count)) * this.#idf.memo(term);
      vector.set(term, weight);
      squares += weight * weight;
    }
    for (const [term, weight] of vector) vector.set(term, weight / Math.sqrt(squares));
    return vector;
  }
}
