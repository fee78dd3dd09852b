import { simplify } from "./han.ts";
import { splitWords, type Words } from "./words.ts";

const ACCENTS = /[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}|\s/gu;
const PLAIN_NAME = /^[A-Za-z0-9]{1,40}(?: [A-Za-z0-9]{1,40}){0,20}$/;

// Letters whose plain form Unicode does not give.
const PLAIN_LETTERS = new Map(
  Object.entries({ ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ħ: "h", ı: "i", ς: "σ" }),
);

/** A text's words beside their folded forms. Word `i` of one is word `i` of the other. */
export interface FoldedText {
  original: Words;
  /** The folded words, joined by single spaces. Any run of them is a match key. */
  folded: Words;
}

function joined(words: string[]): Words {
  const starts: number[] = [];
  const ends: number[] = [];
  let position = 0;
  for (const word of words) {
    starts.push(position);
    ends.push(position + word.length);
    position += word.length + 1;
  }
  return { text: words.join(" "), starts, ends };
}

/** The words of a match key. */
export function keyWords(key: string): Words {
  return joined(key.split(" "));
}

/**
 * Makes match keys: case, accents, width, punctuation and the two Chinese scripts do not count.
 * Keys are stored in a KB, so a change here is a change of its format.
 */
export class Folding {
  readonly #mergesHanScripts: boolean;
  readonly #characters = new Map<number, string>();

  constructor(language: string) {
    // Japanese and Korean tell apart characters that Simplified Chinese merges, such as 後 and 后.
    this.#mergesHanScripts = language !== "ja" && language !== "ko";
  }

  fold(text: string): FoldedText {
    const original = splitWords(text);
    const words = original.starts.map((start, i) => this.foldSpan(text, start, original.ends[i]));
    return { original, folded: joined(words) };
  }

  /** The match key of a name. One without any word, such as `!!!`, keeps its symbols. */
  key(name: string): string {
    if (PLAIN_NAME.test(name)) return name.toLowerCase();
    return this.fold(name).folded.text || this.foldSpan(name, 0, name.length);
  }

  foldSpan(text: string, start: number, end: number): string {
    let index = start;
    while (index < end && text.charCodeAt(index) < 0x80 && text.charCodeAt(index) > 0x20) index++;
    let folded = text.slice(start, index).toLowerCase();
    while (index < end) {
      const codePoint = text.codePointAt(index)!;
      folded += this.#characters.get(codePoint) ?? this.#learn(codePoint);
      index += codePoint > 0xffff ? 2 : 1;
    }
    return folded;
  }

  #learn(codePoint: number): string {
    const bare = String.fromCodePoint(codePoint).normalize("NFKD").toLowerCase().replace(ACCENTS, "");
    const folded = PLAIN_LETTERS.get(bare) ?? (this.#mergesHanScripts ? simplify(bare) : bare);
    this.#characters.set(codePoint, folded);
    return folded;
  }
}
