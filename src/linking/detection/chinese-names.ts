// What tells a name in Chinese, which has no capitals.
import type { Mention } from "../../documents/document.ts";
import { chineseBoundaries, properNouns } from "../../text/chinese.ts";
import { startsAsian } from "../../text/han.ts";
import { byPosition, type Span } from "../../text/offsets.ts";
import { splitWords } from "../../text/words.ts";

const TITLE = /(?<=《)[^《》\n]{1,60}(?=》)/g;
/** An alias this long is meant also within a title, as a firm is in that of its report. */
const MIN_NAME_IN_TITLE = 4;
/** The tagger takes many shorter words for names. */
const MIN_PROPER_LENGTH = 3;
const PROPER_CHANCE = 0.5;

/** What stands between 《 and 》, without blank space. */
function titleSpans(text: string): Span[] {
  return Array.from(text.matchAll(TITLE), ({ 0: title, index }) => ({
    start: index + title.length - title.trimStart().length,
    end: index + title.trimEnd().length,
  })).filter(({ start, end }) => splitWords(text.slice(start, end)).starts.length > 0);
}

/** The titles that are one name each: no piece of such a one is a mention. `isAlias` says that the KB has it whole. */
export function wholeTitles(text: string, aliases: Span[], isAlias: (title: string) => boolean): Span[] {
  const titles = titleSpans(text);
  if (titles.length === 0) return [];
  const long = new Uint8Array(text.length);
  for (const { start, end } of aliases) if (end - start >= MIN_NAME_IN_TITLE) long.fill(1, start, end);
  return titles.filter(({ start, end }) => {
    const isInLongerAlias = long[start - 1] === 1 && long[end] === 1;
    return !long.subarray(start, end).includes(1) || (!isInLongerAlias && isAlias(text.slice(start, end)));
  });
}

/** Whether a span is all of a stretch of another script within Chinese, which seldom borrows a word but for a name. */
export function isAmidHan(text: string, { start, end }: Span): boolean {
  const around = `${text
    .slice(Math.max(0, start - 2), start)
    .trim()
    .slice(-1)}${text
    .slice(end, end + 2)
    .trim()
    .charAt(0)}`;
  return /\p{sc=Han}/u.test(around) && !/[a-z]/i.test(around);
}

/** A given name is often one character twice, so 王芳芳 is not 王芳. In 李明明天来, the second 明 begins a word. */
function withDoubledNames(text: string, mentions: Mention[], kept: Set<Mention>): Mention[] {
  let boundaries: Uint8Array | undefined;
  return mentions.map((mention, i) => {
    const { start, end } = mention;
    const isDoubled = end - start === 2 && text[end] === text[end - 1] && startsAsian(text, end);
    if (!isDoubled || kept.has(mention) || mentions.at(i + 1)?.start === end) return mention;
    return (boundaries ??= chineseBoundaries(text))[end + 1] ? { start, end: end + 1, chance: PROPER_CHANCE } : mention;
  });
}

/** Some found mentions and, between them, the proper nouns. Those and the titles are names even where they are NIL. */
export function withEvidentNames(text: string, found: Mention[], kept: Mention[]): Mention[] {
  const mentions = withDoubledNames(text, found, new Set(kept));
  const titles = new Map(titleSpans(text).map(({ start, end }) => [start, end]));
  const taken = new Uint8Array(text.length);
  for (const { start, end } of mentions) taken.fill(1, start, end);
  const nouns = properNouns(text).filter(
    ({ start, end }) => end - start >= MIN_PROPER_LENGTH && !taken.subarray(start, end).includes(1),
  );
  return [
    ...mentions.map((mention) => (titles.get(mention.start) === mention.end ? { ...mention, chance: 1 } : mention)),
    ...nouns.map((span) => ({ ...span, chance: PROPER_CHANCE })),
  ].sort(byPosition);
}
