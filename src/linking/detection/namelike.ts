import type { Spelling, SpellingUse } from "../../kb/knowledge-base.ts";
import { isGrammarWord } from "../../text/chinese.ts";
import { isBasicWord, isCalendarWord, isEverydayWord } from "../../text/english.ts";
import { HAN } from "../../text/han.ts";
import { isChinese } from "../../text/language.ts";
import { trimToWords } from "../../text/words.ts";

/** The least share of a text's appearances that must be links. */
const MIN_LINK_PROBABILITY = 0.02;
/** One editor's link on an everyday word makes it no name. */
const MIN_EVERYDAY_LINKS = 2;

/** The same for a lone Han character or a Chinese word of grammar, either of which is the title of some song. */
const MIN_UNLIKELY_PROBABILITY = 0.3;

const NUMBER = /^\d+(st|nd|rd|th|s)?$/;
// Marks that end a clause or a sentence. A name crosses one only if an alias has it too.
const BREAKS = /[^\p{L}\p{M}\p{N}\p{Cf}\s'’+#·・•‧‐‑–_-]|\n\s*\n/gu;

/** A text that folds to a match key. */
export interface Sighting {
  /** From its first word to its last, as written. */
  text: string;
  key: string;
  spellings: Spelling[];
  /** Whether it is in another script than the Chinese around it. */
  isBorrowed?: boolean;
}

/** Whether a sighting is a name. `if capitals tell` leaves out a sentence's first word, and headlines. */
export type Verdict = "yes" | "no" | "if capitals tell";

function crossesBreak({ text, spellings }: Sighting): boolean {
  const breaks = text.normalize("NFKC").match(BREAKS);
  return (
    breaks !== null &&
    !spellings.some((spelling) => breaks.every((mark) => spelling.text.normalize("NFKC").includes(mark)))
  );
}

export const linksOf = (spellings: SpellingUse[]): number => spellings.reduce((sum, { links }) => sum + links, 0);

/** The share of some spellings' appearances that are links, or undefined if the KB never counted them. */
export function linkProbability(spellings: SpellingUse[]): number | undefined {
  const counted = spellings.filter(({ occurrences }) => occurrences !== null);
  if (counted.length === 0) return undefined;
  // One link is granted, as a page names its subject without linking to it.
  return (linksOf(counted) + 1) / (counted.reduce((sum, { occurrences }) => sum + occurrences!, 0) + 1);
}

const isOrdinary = (word: string): boolean => /^[a-z]{1,2}$/.test(word) || NUMBER.test(word) || isEverydayWord(word);

/** Whether the KB knows a word only as a name, as a list of companies knows "Apple". Short words are mostly grammar. */
function isProperName({ key, spellings }: Sighting, exact: Spelling[]): boolean {
  const isOwnName = exact.some(({ senses }) => senses.some(({ count, isShortened }) => !isShortened && count !== 1));
  return key.length > 3 && isOwnName && !spellings.some(({ text }) => text === key);
}

/** Without counts, a lone character may be an alias that somebody meant, as 沪 is. */
function isUnlikelyInChinese({ text, key, spellings }: Sighting): boolean {
  const [links, probability] = [linksOf(spellings), linkProbability(spellings) ?? 0];
  if (links >= MIN_EVERYDAY_LINKS && probability >= MIN_UNLIKELY_PROBABILITY) return false;
  return (!key.includes(" ") && links > 0) || isGrammarWord(text);
}

/** Judges a sighting by the KB's counts where it has them, and else by how rare its words are and how they are written. */
export function judge(sighting: Sighting, language: string): Verdict {
  const { text, key, spellings } = sighting;
  const words = key.split(" ");
  if (words.every((word) => NUMBER.test(word) || isCalendarWord(word)) || crossesBreak(sighting)) return "no";
  const exact = spellings.filter((spelling) => spelling.text === text || trimToWords(spelling.text) === text);
  const exactProbability = linkProbability(exact);
  if ((exactProbability ?? linkProbability(spellings) ?? 1) < MIN_LINK_PROBABILITY) return "no";
  if (isChinese(language) && HAN.test(key)) return isUnlikelyInChinese(sighting) ? "no" : "yes";
  if (sighting.isBorrowed && key.length > 1) return "yes";
  // With no list of a language's everyday words, any word in lower case may be one.
  const mayBeOrdinary =
    language !== "en" && !isChinese(language) && text === text.toLowerCase() && text !== text.toUpperCase();
  if (HAN.test(key) || !(mayBeOrdinary || words.every(isOrdinary))) return "yes";

  if (exactProbability !== undefined && linksOf(exact) >= MIN_EVERYDAY_LINKS) return "yes";
  // An alias that somebody wrote in lower case, and that is no stray anchor, is meant to be found so.
  if (text === text.toLowerCase()) return exact.length > 0 && linksOf(exact) === 0 ? "yes" : "no";
  if (words.length > 1) return exact.length > 0 || /\P{L}\p{Lu}/u.test(text) ? "yes" : "no";
  if (key.length === 1 || (exact.length === 0 && text !== text.toUpperCase())) return "no";
  return !isBasicWord(key) || isProperName(sighting, exact) ? "yes" : "if capitals tell";
}
