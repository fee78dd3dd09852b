import { ModelError } from "../error.ts";
import { WordTokenizer } from "../tokenizer.ts";
import type { Start } from "./start.ts";

// In tokens. A change here needs a new format of fine-tuned models.
const CONTEXT = 32;
const MENTION = 16;
const DESCRIPTION = 96;
export const MAX_TOKENS = 2 * CONTEXT + 2 * MENTION + DESCRIPTION + 3;
/** Enough characters for `CONTEXT` tokens. */
const REACH = 10 * CONTEXT;

/** `[CLS]`, some text with a mention in it, and `[SEP]`. */
export interface Query {
  ids: number[];
  /** The places of the mention's first and last token. */
  span: [number, number];
}

/** Makes the token ids that a cross-encoder reads, the same for fine-tuning and for linking. */
export class Sequences {
  readonly #tokenizer: WordTokenizer;
  readonly #model: string;

  constructor({ files, model, config }: Start) {
    const positions = config.max_position_embeddings ?? Infinity;
    if (positions < MAX_TOKENS) throw new ModelError(`${model} reads ${positions} tokens; expected ${MAX_TOKENS}`);
    this.#tokenizer = new WordTokenizer(files.folder);
    this.#model = model;
  }

  /** A mention in its context. */
  text(text: string, { start, end }: { start: number; end: number }): Query {
    const [cls, ...left] = this.#tokenizer.tokenize(text.slice(Math.max(0, start - REACH), start), Infinity).ids;
    const before = left.slice(0, -1).slice(-CONTEXT);
    const mention = this.#tokenizer.tokenize(text.slice(start, end), MENTION + 2).ids.slice(1, -1);
    const after = this.#tokenizer.tokenize(text.slice(end, end + REACH), CONTEXT + 2).ids.slice(1);
    const first = before.length + 1;
    return { ids: [cls, ...before, ...mention, ...after], span: [first, first + Math.max(0, mention.length - 1)] };
  }

  /** The same with the mention again at its end, for a head that reads only `[CLS]`. */
  withMention({ ids, span }: Query): Query {
    return { ids: ids.toSpliced(-1, 0, ...ids.slice(span[0], span[1] + 1)), span };
  }

  /** The same with `[MASK]` for each of the mention's tokens. */
  masked({ ids, span: [first, last] }: Query): number[] {
    const mask = this.#tokenizer.idOf("[MASK]") ?? this.#tokenizer.idOf("<mask>");
    if (mask === undefined) throw new ModelError(`${this.#model} has no [MASK] token`);
    return ids.map((id, place) => (place >= first && place <= last ? mask : id));
  }

  description(text: string): number[] {
    return this.#tokenizer.tokenize(text, DESCRIPTION + 2).ids;
  }
}
