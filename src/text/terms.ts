import type { Folding } from "./fold.ts";
import { HAN, startsAsian } from "./han.ts";
import { splitWords } from "./words.ts";

const [LOWER_S, UPPER_A, UPPER_Z] = Buffer.from("sAZ");
const SEED = 0x811c9dc5 | 0;

/** A text's terms in order, each as a 32-bit hash beside the index where it starts. The hashes are part of the KB format. */
export interface Terms {
  hashes: number[];
  starts: number[];
}

/** One hash of two. */
export function mixed(a: number, b: number): number {
  const sum = Math.imul(a ^ (a >>> 15), 0x85ebca6b) + b;
  const spread = Math.imul(sum ^ (sum >>> 16), 0x21f0aaad);
  return spread ^ (spread >>> 15);
}

export function hashOf(text: string): number {
  let hash = SEED;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

const isS = (text: string, index: number): boolean => (text.charCodeAt(index) | 0x20) === LOWER_S;

/** The hash of a word in lower case, without a plural s. Undefined for one that needs folding first. */
function termHash(text: string, start: number, end: number, isFolded: boolean): number | undefined {
  const stemEnd = end - start > 3 && isS(text, end - 1) && !isS(text, end - 2) ? end - 1 : end;
  let hash = SEED;
  for (let index = start; index < stemEnd; index++) {
    const unit = text.charCodeAt(index);
    if (unit > 0x7f && !isFolded) return undefined;
    hash = Math.imul(hash ^ (unit >= UPPER_A && unit <= UPPER_Z ? unit | 0x20 : unit), 0x01000193);
  }
  return hash;
}

/** The terms that TF-IDF counts: folded words without a plural s, and each pair of adjacent Han characters. */
export function termsOf(text: string, folding: Folding): Terms {
  const words = splitWords(text);
  const terms: Terms = { hashes: [], starts: [] };
  let hanEnd = -1;
  for (let i = 0; i < words.starts.length; i++) {
    const start = words.starts[i];
    let hash = termHash(text, start, words.ends[i], false);
    if (hash === undefined) {
      const word = folding.foldSpan(text, start, words.ends[i]);
      hash = termHash(word, 0, word.length, true)!;
      if (startsAsian(word) && HAN.test(word)) {
        if (hanEnd === start) {
          terms.hashes.push(mixed(terms.hashes.at(-1)!, hash));
          terms.starts.push(words.starts[i - 1]);
        }
        hanEnd = words.ends[i];
      }
    }
    terms.hashes.push(hash);
    terms.starts.push(start);
  }
  return terms;
}
