import type { Folding } from "./fold.ts";
import { HAN } from "./han.ts";

const MAX_TERM_LENGTH = 40;

/** The terms that TF-IDF counts: folded words without a plural s, and each pair of adjacent Han characters. */
export function termsOf(text: string, folding: Folding): string[] {
  const { original, folded } = folding.fold(text);
  const terms: string[] = [];
  let previousHan = "";
  for (let i = 0; i < folded.starts.length; i++) {
    const word = folded.text.slice(folded.starts[i], folded.ends[i]);
    const isHan = word.charCodeAt(0) >= 0x2e80 && HAN.test(word);
    if (isHan && previousHan && original.ends[i - 1] === original.starts[i]) terms.push(previousHan + word);
    previousHan = isHan ? word : "";
    if (word === "" || word.length > MAX_TERM_LENGTH) continue;
    terms.push(word.length > 3 && word.endsWith("s") && !word.endsWith("ss") ? word.slice(0, -1) : word);
  }
  return terms;
}
