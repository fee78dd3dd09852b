// What the characters around a span say about it.
import type { SpellingUse } from "../../kb/knowledge-base.ts";
import { isCalendarWord, isDictionaryWord } from "../../text/english.ts";
import type { Span } from "../../text/offsets.ts";

const REACH = 40;
const BRACKETS = ["()", "[]", "{}", "（）", "《》", "「」", "『』", "【】", "“”"];
const ANY_BRACKET = /[()[\]{}（）《》「」『』【】“”]/;
const CAPITALISED_WORD = /^\p{Lu}\p{Ll}+$/u;
const TITLE_OR_SUFFIX = /^(mr|mrs|ms|dr|prof|sen|gov|gen|jr|sr|inc|corp|co|ltd|plc|llc|gmbh)$/;

const isStrangeWord = (word: string): boolean =>
  !TITLE_OR_SUFFIX.test(word) && !isCalendarWord(word) && !isDictionaryWord(word);
const before = (text: string, { start }: Span): string => text.slice(Math.max(0, start - REACH), start);
const after = (text: string, { end }: Span): string => text.slice(end, end + REACH);

/** Whether a capital here marks a name. It does not at the start of a sentence, or among other capitals. */
export function capitalsTell(text: string, span: Span): boolean {
  const opensSentence = /(^|[.!?:\n"“])[^\p{L}\p{N}]*$/u.test(before(text, span));
  if (/\p{Ll}/u.test(text.slice(span.start, span.end))) return !opensSentence;
  return !/\p{Lu}{2}[ ,-]+$/u.test(before(text, span)) && !/^[ ,-]+\p{Lu}{2}/u.test(after(text, span));
}

/** Whether a span is the first half of a contraction, as in "Don't". */
export function cutsContraction(text: string, span: Span): boolean {
  return /^['’](?:t|ll|re|ve|d|m)\b/i.test(after(text, span));
}

/** Whether a span is a piece of a Chinese dictionary word: one character of it, its middle, or astride its edge. */
export function cutsWord(boundaries: Uint8Array, { start, end }: Span, wordCount: number): boolean {
  const edges = boundaries[start] + boundaries[end];
  return edges < 2 && (edges === 0 || wordCount === 1 || boundaries.subarray(start + 1, end).includes(1));
}

/** Whether a word is part of a longer name that the KB lacks, as "Paris" is of "Paris Latsis". `taken` marks found names. */
export function isFragment(text: string, span: Span, taken: Uint8Array): boolean {
  if (!CAPITALISED_WORD.test(text.slice(span.start, span.end))) return false;
  const previous = taken[span.start - 2] ? undefined : /(?<=[\p{Ll},] )\p{Lu}\p{Ll}+(?= $)/u.exec(before(text, span));
  const next = taken[span.end + 1] ? undefined : /(?<=^ )\p{Lu}\p{Ll}+/u.exec(after(text, span));
  return [previous, next].some((word) => word && isStrangeWord(word[0].toLowerCase()));
}

/** A span with the punctuation that belongs to its name, as in "U.S." or "Mercury (planet)"; undefined if a bracket stays open. */
export function withPunctuation(text: string, span: Span, spellings: SpellingUse[]): Span | undefined {
  const core = text.slice(span.start, span.end);
  let { start, end } = span;
  for (const [opener, closer] of ANY_BRACKET.test(core) ? BRACKETS : []) {
    if (core.lastIndexOf(opener) > core.lastIndexOf(closer) && text[end++] !== closer) return undefined;
    const firstCloser = core.indexOf(closer);
    if (firstCloser >= 0 && core.lastIndexOf(opener, firstCloser) < 0 && text[--start] !== opener) return undefined;
  }
  const mark = text.charAt(end);
  const isUsual =
    /[.!?]/.test(mark) && spellings.filter((spelling) => spelling.text.endsWith(mark)).length * 2 > spellings.length;
  return { start, end: isUsual || (mark === "." && /\.\p{L}$/u.test(core)) ? end + 1 : end };
}
