import { noneOf, softmax } from "../../../models/choices.ts";
import type { Span } from "../../text/offsets.ts";
import type { WideName } from "./names.ts";
import type { FoundCandidate } from "./wide-finder.ts";

/** The candidates of a name or of one mention, with what the cascade has made of them so far. */
export class Contest {
  readonly name: WideName;
  readonly candidates: FoundCandidate[];
  /** [candidates × all signals] */
  readonly rows: Float32Array;
  /** Set once it is one mention's. */
  readonly span: Span | undefined;
  /** NIL has the logit 0. */
  logits: number[];
  beliefs: number[];
  nil = 0;

  constructor(name: WideName, candidates: FoundCandidate[], rows: Float32Array, span?: Span) {
    this.name = name;
    this.candidates = candidates;
    this.rows = rows;
    this.span = span;
    this.logits = candidates.map(() => 0);
    this.beliefs = candidates.map(({ prior }) => prior);
  }

  /** How sure it is of its likeliest answer. */
  get certainty(): number {
    return Math.max(this.nil, ...this.beliefs);
  }

  believe(logits: number[]): this {
    this.logits = logits;
    this.beliefs = softmax(logits);
    this.nil = noneOf(this.beliefs);
    return this;
  }

  /** A copy with the candidates at some places. */
  among(places: number[], span = this.span): Contest {
    const width = this.rows.length / this.candidates.length;
    const rows = new Float32Array(places.length * width || 0);
    for (const [i, place] of places.entries())
      rows.set(this.rows.subarray(place * width, (place + 1) * width), i * width);
    return new Contest(
      this.name,
      places.map((place) => this.candidates[place]),
      rows,
      span,
    ).believe(places.map((place) => this.logits[place]));
  }
}
