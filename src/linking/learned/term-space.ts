import { floatSource, type SparseVector } from "../../../models/vectors.ts";
import { entityText } from "../../kb/entity-text.ts";
import type { KbEntity, KnowledgeBase } from "../../kb/knowledge-base.ts";
import { FUNCTION_WORDS } from "../../text/english.ts";
import { withoutQualifier } from "../../text/names.ts";
import { termsOf } from "../../text/terms.ts";
import { bareKey, headOf } from "../../text/variants.ts";

const MAX_CACHED = 60_000;
/** Of an entity's text. Its opening says what it is. */
export const READ_LENGTH = 280;
const MAX_KIND_TERMS = 7;
const SCRATCH = new Int32Array(2048);
// Apart, or one vector that is kept would hold on to many that are not.
const keptFloats = floatSource();
const passingFloats = floatSource();
const COPULA = / (?:is|was|are|were) /;

/** What the signals read of an entity's name and description, worked out when first asked for. */
export class EntityTerms {
  /** The match keys of its name, of that without a qualifier in brackets, and of its head. */
  readonly key: string;
  readonly coreKey: string;
  readonly headKey: string;
  /** The terms of its name, of which the first `headLength` are its head's. */
  readonly nameTerms: number[];
  readonly headLength: number;
  readonly #entity: KbEntity;
  readonly #space: TermSpace;
  #vector: SparseVector | undefined;
  #kind: number[] | undefined;
  #kindVector: SparseVector | undefined;

  constructor(entity: KbEntity, space: TermSpace) {
    const { folding } = space.kb;
    const name = entity.name.slice(0, 200);
    const core = withoutQualifier(name);
    const head = headOf(name);
    const { hashes, starts } = termsOf(name, folding);
    this.key = folding.key(name);
    this.coreKey = core === name ? this.key : folding.key(core);
    this.headKey = bareKey(head === core ? this.coreKey : folding.key(head));
    this.nameTerms = hashes;
    this.headLength = head === name ? hashes.length : starts.filter((start) => start < head.length).length;
    this.#entity = entity;
    this.#space = space;
  }

  get vector(): SparseVector {
    return (this.#vector ??= this.#space.vectorOf(
      termsOf(
        entityText({ name: this.#entity.name, description: this.#entity.description.slice(0, READ_LENGTH) }),
        this.#space.kb.folding,
      ).hashes,
      keptFloats,
    ));
  }

  /** Its kind, with the end of a long name, which tells it where there is no description. */
  get kindVector(): SparseVector {
    if (this.#kindVector) return this.#kindVector;
    const terms = [
      ...new Set([...this.kind, ...this.nameTerms.slice(this.nameTerms.length > 2 ? 1 : this.headLength)]),
    ].sort((a, b) => a - b);
    return (this.#kindVector = { terms, weights: keptFloats(terms.length).fill(terms.length ** -0.5) });
  }

  /** The terms that say what it is: those of its types, and those that follow "is", else that open its description. */
  get kind(): number[] {
    if (this.#kind) return this.#kind;
    const { description, types } = this.#entity;
    const start = Math.max(0, description.slice(0, 250).search(COPULA));
    const said = termsOf(
      `${types.slice(0, 2).join(" ")} ${description.slice(start, start + 80)}`,
      this.#space.kb.folding,
    ).hashes;
    const own = said.filter((term) => !FUNCTION_WORDS.has(term) && !this.nameTerms.includes(term));
    return (this.#kind = [...new Set(own)].slice(0, MAX_KIND_TERMS));
  }
}

/** Texts as vectors over the KB's own terms. */
export class TermSpace {
  readonly kb: KnowledgeBase;
  readonly #entities = new Map<number, EntityTerms>();
  readonly #logSize: number;

  constructor(kb: KnowledgeBase) {
    this.kb = kb;
    this.#logSize = Math.log(kb.manifest.counts.entities + 1);
  }

  of(entity: KbEntity): EntityTerms {
    let terms = this.#entities.get(entity.number);
    if (!terms) {
      if (this.#entities.size === MAX_CACHED) this.#entities.clear();
      this.#entities.set(entity.number, (terms = new EntityTerms(entity, this)));
    }
    return terms;
  }

  /** From 0 to 1 in a KB of any size. */
  rarity(term: number): number {
    return FUNCTION_WORDS.has(term) ? 0 : 1 - Math.log(this.kb.documentFrequency(term)) / this.#logSize;
  }

  /** TF-IDF weights of length 1, so that a product is a cosine. */
  vectorOf(hashes: number[], newFloats = passingFloats): SparseVector {
    const sorted = hashes.length <= SCRATCH.length ? SCRATCH.subarray(0, hashes.length) : new Int32Array(hashes.length);
    sorted.set(hashes);
    sorted.sort();
    const terms: number[] = [];
    const weights = newFloats(sorted.length);
    let squares = 0;
    for (let i = 0, next = 1; i < sorted.length; i = next++) {
      while (next < sorted.length && sorted[next] === sorted[i]) next++;
      const weight = this.rarity(sorted[i]) * (next - i === 1 ? 1 : 1 + Math.log(next - i));
      if (weight <= 0) continue;
      weights[terms.length] = weight;
      terms.push(sorted[i]);
      squares += weight * weight;
    }
    const scale = 1 / Math.sqrt(squares);
    for (let i = 0; i < terms.length; i++) weights[i] *= scale;
    return { terms, weights };
  }
}

export function weightsByTerm({ terms, weights }: SparseVector): Map<number, number> {
  const byTerm = new Map<number, number>();
  for (let i = 0; i < terms.length; i++) byTerm.set(terms[i], weights[i]);
  return byTerm;
}

/** The product of a vector and some weights, without the terms of the mention itself, which every candidate would match. */
export function overlap({ terms, weights }: SparseVector, other: Map<number, number>, own: number[]): number {
  let sum = 0;
  for (let i = 0; i < terms.length; i++) {
    const weight = other.get(terms[i]);
    if (weight !== undefined && !own.includes(terms[i])) sum += weight * weights[i];
  }
  return sum;
}
