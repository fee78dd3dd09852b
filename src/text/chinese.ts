import { createRequire } from "node:module";
import type * as NodeJieba from "@node-rs/jieba";
import { simplify } from "./han.ts";
import type { Span } from "./offsets.ts";

let jieba: NodeJieba.Jieba | undefined;

function segmenter(): NodeJieba.Jieba {
  const require = createRequire(import.meta.url);
  const { Jieba } = require("@node-rs/jieba") as typeof NodeJieba;
  return Jieba.withDict((require("@node-rs/jieba/dict.js") as { dict: Uint8Array }).dict);
}

/** Dictionary words with their parts of speech. The dictionary is Simplified, so the words are too. */
export function tagChinese(text: string): NodeJieba.TaggedWord[] {
  jieba ??= segmenter();
  return jieba.tag(simplify(text.toWellFormed()), false);
}

/** Simplifying keeps the number of code points, but not always their width. */
function endOf(word: string, text: string, start: number): number {
  let end = start;
  for (const _ of word) end += text.codePointAt(end)! > 0xffff ? 2 : 1;
  return end;
}

/** Whether a text is one word of grammar: a pronoun, particle, adverb, numeral or the like. */
export function isGrammarWord(text: string): boolean {
  const words = tagChinese(text);
  return words.length === 1 && /^(?:[cdefmpqruy]|u.|mq|r.)$/.test(words[0].tag);
}

/** The names of people, places, organisations and other things, also those that the dictionary lacks. */
export function properNouns(text: string): Span[] {
  jieba ??= segmenter();
  let end = 0;
  return jieba.tag(simplify(text.toWellFormed()), true).flatMap(({ word, tag }) => {
    const start = end;
    end = endOf(word, text, start);
    return /^n[rstz]$/.test(tag) ? { start, end } : [];
  });
}

/** Marks with 1 each string index of `text` where a dictionary word begins or ends. */
export function chineseBoundaries(text: string): Uint8Array {
  jieba ??= segmenter();
  const boundaries = new Uint8Array(text.length + 1);
  let index = 0;
  boundaries[0] = 1;
  for (const word of jieba.cut(simplify(text.toWellFormed()), false)) {
    index = endOf(word, text, index);
    boundaries[index] = 1;
  }
  return boundaries;
}
