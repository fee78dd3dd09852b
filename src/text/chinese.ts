import { createRequire } from "node:module";
import type * as NodeJieba from "@node-rs/jieba";
import { simplify } from "./han.ts";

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

/** Marks with 1 each string index of `text` where a dictionary word begins or ends. */
export function chineseBoundaries(text: string): Uint8Array {
  jieba ??= segmenter();
  const boundaries = new Uint8Array(text.length + 1);
  let index = 0;
  boundaries[0] = 1;
  for (const word of jieba.cut(simplify(text.toWellFormed()), false)) {
    // Simplifying keeps the number of code points, but not always their width.
    for (const _ of word) index += text.codePointAt(index)! > 0xffff ? 2 : 1;
    boundaries[index] = 1;
  }
  return boundaries;
}
