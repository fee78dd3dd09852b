import { Tokenizer } from "@huggingface/tokenizers";
import { LRUCache } from "lru-cache";
import { readModelJson } from "./model-files.ts";

// The units that BERT's own pre-tokenizer makes: a Han character, a punctuation mark, or a run of anything else.
const BERT_WORD = /[\p{sc=Han}\p{P}!-/:-@[-`{-~]|[^\s\p{sc=Han}\p{P}!-/:-@[-`{-~]{1,200}/gu;
const SPACED_WORD = /\S{1,200}/gu;

/** Token ids, with the span of the word that each is a piece of. The spans of `[CLS]` and `[SEP]` are empty. */
export interface Tokens {
  ids: number[];
  starts: number[];
  ends: number[];
}

interface TokenizerJson {
  pre_tokenizer?: { type: string } | null;
}

/** Tokenizes word by word, which gives offsets and lets each word's pieces be cached. */
export class WordTokenizer {
  readonly #tokenizer: Tokenizer;
  readonly #word: RegExp;
  readonly #lowersCase: boolean;
  readonly #frame: number[];
  readonly #pieces: LRUCache<string, number[]>;

  constructor(folder: string) {
    const json = readModelJson<TokenizerJson>(folder, "tokenizer.json")!;
    this.#tokenizer = new Tokenizer(json, readModelJson<object>(folder, "tokenizer_config.json") ?? {});
    this.#word = json.pre_tokenizer?.type === "BertPreTokenizer" ? BERT_WORD : SPACED_WORD;
    // bert-base-chinese keeps case but knows no capitals, so it would read "Apple" as unknown.
    this.#lowersCase = this.#tokenizer.token_to_id("A") === undefined;
    this.#frame = this.#tokenizer.encode("").ids;
    this.#pieces = new LRUCache({ max: 50_000, memoMethod: (word) => this.#split(word) });
  }

  /** The start of a text, as at most `limit` tokens with the special ones. */
  tokenize(text: string, limit: number): Tokens {
    const [first, last] = this.#frame;
    const tokens: Tokens = { ids: [first], starts: [0], ends: [0] };
    const push = (id: number, start: number, end: number): void => {
      tokens.ids.push(id);
      tokens.starts.push(start);
      tokens.ends.push(end);
    };
    for (const { 0: word, index } of text.matchAll(this.#word)) {
      const room = limit - 1 - tokens.ids.length;
      if (room <= 0) break;
      for (const id of this.#pieces.memo(word).slice(0, room)) push(id, index, index + word.length);
    }
    push(last, text.length, text.length);
    return tokens;
  }

  /** The id of a whole token, such as `[MASK]`. */
  idOf(token: string): number | undefined {
    return this.#tokenizer.token_to_id(token);
  }

  #split(word: string): number[] {
    return this.#tokenizer.encode(this.#lowersCase ? word.toLowerCase() : word, { add_special_tokens: false }).ids;
  }
}
