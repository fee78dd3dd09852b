import { commonnessOf, FUNCTION_WORDS, isCalendarWord } from "../../text/english.ts";
import type { FoldedText } from "../../text/fold.ts";
import { hashOf } from "../../text/terms.ts";

/** How a word is written. A number has no case, and `mixed` is as in "iPhone". */
export const CASE = { lower: 0, none: 1, mixed: 2, title: 3, upper: 4 } as const;

/** What stands between a word and the one before it, from the closest tie to the loosest. */
export const GAP = {
  hyphen: 0,
  apostrophe: 1,
  dot: 2,
  ampersand: 3,
  space: 4,
  comma: 5,
  bracket: 6,
  other: 7,
  quote: 8,
  stop: 9,
  line: 10,
} as const;

/** The commonness of a month or a weekday, and of a word of grammar. */
export const CALENDAR = 4;
export const GRAMMAR = 5;

const ABBREVIATION = /^(?:\p{L}|mr|mrs|ms|dr|st|prof|sen|gov|gen|rep|mt|ft|jr)$/u;
const NEAR_WORDS = 5;

function caseOf(word: string, key: string): number {
  if (word === key)
    return key.charCodeAt(0) >= 0x61 && key.charCodeAt(0) <= 0x7a
      ? CASE.lower
      : word === word.toUpperCase()
        ? CASE.none
        : CASE.lower;
  if (/^\p{Lu}/u.test(word)) return word.length > 1 && word === word.toUpperCase() ? CASE.upper : CASE.title;
  return /\p{Lu}/u.test(word) ? CASE.mixed : /\p{Ll}/u.test(word) ? CASE.lower : CASE.none;
}

function gapOf(gap: string, wordBefore: string): number {
  if (gap === " ") return GAP.space;
  if (/[\n\r\t]/.test(gap)) return GAP.line;
  if (gap === "-" || gap === "‑") return GAP.hyphen;
  if (gap === "'" || gap === "’") return GAP.apostrophe;
  if (gap === "." || (gap === ". " && ABBREVIATION.test(wordBefore))) return GAP.dot;
  if (/[.!?:]/.test(gap)) return GAP.stop;
  if (/["“«]/.test(gap)) return GAP.quote;
  const mark = gap.trim();
  return mark === ""
    ? GAP.space
    : mark === "&"
      ? GAP.ampersand
      : /^[,;]/.test(mark)
        ? GAP.comma
        : /[()[\]]/.test(mark)
          ? GAP.bracket
          : GAP.other;
}

/** The words of an English text, with what tells a name from the rest. Each list has one item a word. */
export class Page {
  readonly words: FoldedText;
  readonly keys: string[];
  readonly cases: number[] = [];
  /** With one more, for the end. */
  readonly gaps: number[] = [];
  /** As `commonnessOf`, or one of the two above it. */
  readonly commonness: number[];
  /** The words that are somewhere in lower case, and those that somewhere have a capital within a sentence. */
  readonly lowered = new Set<string>();
  readonly capitalised = new Set<string>();

  constructor(words: FoldedText) {
    const { text, starts, ends } = words.original;
    this.words = words;
    this.keys = starts.map((_, i) => words.folded.text.slice(words.folded.starts[i], words.folded.ends[i]));
    this.commonness = this.keys.map((key) =>
      FUNCTION_WORDS.has(hashOf(key)) ? GRAMMAR : isCalendarWord(key) ? CALENDAR : commonnessOf(key),
    );
    for (let i = 0; i < starts.length; i++) {
      this.cases.push(caseOf(text.slice(starts[i], ends[i]), this.keys[i]));
      this.gaps.push(i === 0 ? GAP.line : gapOf(text.slice(ends[i - 1], starts[i]), this.keys[i - 1]));
      if (this.cases[i] === CASE.lower) this.lowered.add(this.keys[i]);
      else if (this.cases[i] === CASE.title && this.gaps[i] < GAP.quote) this.capitalised.add(this.keys[i]);
    }
    this.gaps.push(GAP.line);
  }

  hasCapital(word: number): boolean {
    return this.cases[word] >= CASE.mixed;
  }

  /** Of the dictionary words around some others in their line, how many have a capital and how many none. */
  capitalsAround(first: number, last: number): [number, number] {
    const counts: [number, number] = [0, 0];
    const count = (word: number): void => {
      if (this.keys[word].length > 3 && this.commonness[word] > 0 && this.commonness[word] < CALENDAR)
        counts[Number(!this.hasCapital(word))]++;
    };
    for (let word = first - 1; word >= first - NEAR_WORDS && this.gaps[word + 1] !== GAP.line; word--) count(word);
    for (let word = last + 1; word <= last + NEAR_WORDS && this.gaps[word] !== GAP.line; word++) count(word);
    return counts;
  }
}
