import { softmax } from "../../../models/choices.ts";
import type { Forest } from "../../../models/forest.ts";
import { floatSource } from "../../../models/vectors.ts";
import type { Span } from "../../text/offsets.ts";
import type { TypingModel } from "../../typing/model.ts";
import type { EncodedMention } from "../../typing/sample.ts";
import type { WideName } from "./names.ts";
import type { FoundCandidate } from "./wide-finder.ts";

export const newRows = floatSource();

/** The candidates of a name or of one mention, with what the cascade has made of them so far. */
export class Contest {
  readonly name: WideName;
  readonly candidates: FoundCandidate[];
  /** [candidates × all signals] */
  readonly rows: Float32Array;
  /** Set once it is one mention's. */
  readonly span: Span | undefined;
  /** NIL has the logit 0. */
  readonly logits: Float64Array;
  readonly beliefs: Float64Array;
  nil = 0.5;
  /** How sure it is of its likeliest answer. */
  certainty = 0.5;
  /** The trees that added to its logits, if any did. */
  forest: Forest | undefined;
  /** Set once the encoder has read the mention. */
  mention: EncodedMention | undefined;
  #typeChances: Float32Array | undefined;

  constructor(name: WideName, candidates: FoundCandidate[], rows: Float32Array, span?: Span) {
    this.name = name;
    this.candidates = candidates;
    this.rows = rows;
    this.span = span;
    this.logits = new Float64Array(candidates.length);
    this.beliefs = new Float64Array(candidates.length);
  }

  /** Works out the beliefs from the logits. */
  believe(): this {
    this.certainty = this.nil = softmax(this.logits, this.beliefs);
    for (let i = 0; i < this.beliefs.length; i++) this.certainty = Math.max(this.certainty, this.beliefs[i]);
    return this;
  }

  /** For a mention that was read: the chance of each of a model's types. */
  typeChances(typing: TypingModel): Float32Array {
    return (this.#typeChances ??= typing.probabilities(this.mention!));
  }

  /** A copy with the likeliest candidates, the best first. */
  narrowed(minBelief: number, limit: number): Contest {
    const { beliefs } = this;
    const places: number[] = [];
    for (let place = 0; place < beliefs.length; place++) if (beliefs[place] >= minBelief) places.push(place);
    const count = Math.min(limit, places.sort((a, b) => beliefs[b] - beliefs[a]).length);
    const width = beliefs.length && this.rows.length / beliefs.length;
    const candidates: FoundCandidate[] = [];
    for (let i = 0; i < count; i++) candidates.push(this.candidates[places[i]]);
    const copy = new Contest(this.name, candidates, newRows(count * width), this.span);
    for (let i = 0; i < count; i++) {
      copy.rows.set(this.rows.subarray(places[i] * width, (places[i] + 1) * width), i * width);
      copy.logits[i] = this.logits[places[i]];
    }
    return copy.believe();
  }

  /** A copy for one mention. */
  at(span: Span): Contest {
    const copy = new Contest(this.name, this.candidates, newRows(this.rows.length), span);
    copy.rows.set(this.rows);
    copy.logits.set(this.logits);
    return copy.believe();
  }
}
