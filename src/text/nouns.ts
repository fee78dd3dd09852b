import { tagChinese } from "./chinese.ts";
import { englishNouns } from "./english.ts";
import { isChinese } from "./language.ts";

// jieba's tags for nouns, verbal and adjectival nouns, abbreviations, and Latin words.
const CHINESE_NOUN = /^(n|vn$|an$|j$|eng$)/;

/** The nouns of a text, in order and joined by spaces. In a language with no tagger, the text itself. */
export function nounsOf(text: string, language: string): string {
  if (language === "en") return englishNouns(text).join(" ");
  if (!isChinese(language)) return text;
  return tagChinese(text)
    .filter(({ tag }) => CHINESE_NOUN.test(tag))
    .map(({ word }) => word)
    .join(" ");
}
