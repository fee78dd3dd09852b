import { chineseBoundaries } from "./chinese.ts";

/** Runs of script without spaces, in short pieces: `Intl.Segmenter` takes time quadratic in a text's length. */
export const UNSPACED_RUN =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]{1,200}/gu;

const SEGMENTED_BY_ICU = new Set(["ja", "ko", "th", "lo", "km", "my"]);
const segmenters = new Map<string, Intl.Segmenter>();

function icuBoundaries(text: string, language: string): Uint8Array {
  if (!segmenters.has(language)) segmenters.set(language, new Intl.Segmenter(language, { granularity: "word" }));
  const boundaries = new Uint8Array(text.length + 1);
  let position = 0;
  for (const run of text.matchAll(UNSPACED_RUN)) {
    boundaries.fill(1, position, run.index);
    for (const { index } of segmenters.get(language)!.segment(run[0])) boundaries[run.index + index] = 1;
    position = run.index + run[0].length;
  }
  return boundaries.fill(1, position);
}

/** Marks with 1 each string index of `text` where a dictionary word begins or ends. */
export function wordBoundaries(text: string, language: string): Uint8Array {
  return SEGMENTED_BY_ICU.has(language) ? icuBoundaries(text, language) : chineseBoundaries(text);
}
