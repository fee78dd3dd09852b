import { tagChinese } from "./chinese.ts";
import { englishNouns } from "./english-nouns.ts";
import { isChinese } from "./language.ts";
import { trimToWords } from "./words.ts";

// jieba's tags for nouns, verbal and adjectival nouns, abbreviations, and Latin words.
const CHINESE_NOUN = /^(n|vn$|an$|j$|eng$)/;

function chineseNouns(text: string): string[] {
  return tagChinese(text).flatMap(({ word, tag }) => (CHINESE_NOUN.test(tag) ? word : []));
}

/** The nouns of a text, in order and joined by spaces. Where it has none, or its language no tagger, all its words. */
export function nounsOf(text: string, language: string): string {
  const nouns = language === "en" ? englishNouns(text) : isChinese(language) ? chineseNouns(text) : [];
  return nouns.join(" ") || trimToWords(text);
}
