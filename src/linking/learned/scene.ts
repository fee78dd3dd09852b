import type { SparseVector } from "../../../models/vectors.ts";
import { type PathKernel, UNREACHED } from "../../graph/path-kernel.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { countBelow, type Span } from "../../text/offsets.ts";
import { type Terms, termsOf } from "../../text/terms.ts";
import type { NamedSpan } from "../names.ts";
import type { Window } from "../windows.ts";
import type { Blindfold } from "./blindfold.ts";
import type { Contest } from "./contest.ts";
import type { DenseStage } from "./dense-reader.ts";
import type { WideName } from "./names.ts";
import { type TermSpace, weightsByTerm } from "./term-space.ts";
import type { Weights } from "./weights.ts";

/** What one thread keeps from document to document. */
export interface Tools {
  kb: KnowledgeBase;
  space: TermSpace;
  kernel: PathKernel;
  /** One number for each node. Whoever uses it leaves it all 0 again. */
  marks: Int32Array;
  /** The longest path that counts. */
  bound: number;
  dense?: DenseStage;
}

/** The distances among the entities of some contests. */
export class Distances {
  /** For each contest, the place of each of its candidates in the matrix. */
  readonly places = new Map<Contest, number[]>();
  readonly #placeOf = new Map<number, number>();
  readonly #matrix: Uint8Array;

  constructor(contests: Contest[], { kernel, bound, kb }: Tools, without: number | undefined) {
    for (const contest of contests) {
      for (const { entity } of contest.candidates)
        if (!this.#placeOf.has(entity.number)) this.#placeOf.set(entity.number, this.#placeOf.size);
      this.places.set(
        contest,
        contest.candidates.map(({ entity }) => this.placeOf(entity.number)),
      );
    }
    const nodes = [...this.#placeOf.keys()];
    const isLinked = kb.manifest.counts.links > 0;
    this.#matrix = isLinked
      ? kernel.distances(nodes, { bound, without })
      : new Uint8Array(nodes.length ** 2).fill(UNREACHED);
    for (let place = 0; place < nodes.length; place++) this.#matrix[place * (nodes.length + 1)] = 0;
  }

  placeOf(entity: number): number {
    return this.#placeOf.get(entity)!;
  }

  between(from: number, to: number): number {
    return this.#matrix[from * this.#placeOf.size + to];
  }
}

/** One window of a document, as its signals see it. */
export class Scene {
  readonly tools: Tools;
  readonly weights: Weights;
  readonly blindfold: Blindfold;
  /** The whole document's. */
  readonly text: string;
  /** The passage's terms, with their starts in the whole text, and their TF-IDF weights. */
  readonly terms: Terms;
  readonly termVector: SparseVector;
  readonly termWeights: Map<number, number>;
  readonly spans: NamedSpan<WideName>[];
  /** One for each name, with those that other windows lend. From the second stage on, each has only its contenders. */
  names: Contest[] = [];
  /** From the second stage on: one for each mention, in their order. */
  mentions: Contest[] = [];
  /** The document's names that are to get types if they are NIL, and have not been read for that. */
  untyped = new Set<WideName>();
  #distances: Distances | undefined;

  constructor(
    tools: Tools,
    weights: Weights,
    blindfold: Blindfold,
    text: string,
    { spans, passage }: Window<WideName>,
  ) {
    this.tools = tools;
    this.weights = weights;
    this.blindfold = blindfold;
    this.text = text;
    this.spans = spans;
    const { hashes, starts } = (this.terms = termsOf(text.slice(passage.start, passage.end), tools.kb.folding));
    for (let i = 0; i < starts.length; i++) starts[i] += passage.start;
    this.termVector = tools.space.vectorOf(hashes);
    this.termWeights = weightsByTerm(this.termVector);
  }

  get hasLinks(): boolean {
    return this.tools.kb.manifest.counts.links > 0;
  }

  /** Among the contenders. */
  get distances(): Distances {
    return (this.#distances ??= new Distances(this.names, this.tools, this.blindfold.page));
  }

  /** The terms before a span, the nearest last, and those after it. */
  termsAround({ start, end }: Span, reach: number): { before: number[]; after: number[] } {
    const { hashes, starts } = this.terms;
    const first = countBelow(starts, start);
    const next = countBelow(starts, end);
    return { before: hashes.slice(Math.max(0, first - reach), first), after: hashes.slice(next, next + reach) };
  }
}
