import { crc32 } from "node:zlib";
import { FEATURE_BUCKETS } from "../../models/typing/design.ts";
import type { Span } from "../text/offsets.ts";

const WORD = /\p{sc=Han}|[^\s\p{sc=Han}\p{P}]+|\S/gu;
const MAX_WORDS = 12;
/** Enough characters to hold the word on either side. */
const REACH = 30;

const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

/** `McCoy 12` gives `AaAa 00`. */
const shapeOf = (text: string): string =>
  text
    .replace(/\p{Lu}/gu, "A")
    .replace(/\p{Ll}/gu, "a")
    .replace(/\p{Lo}/gu, "x")
    .replace(/\p{N}/gu, "0")
    .replace(/a+/g, "a")
    .replace(/(.)\1{4,}/gu, "$1$1$1$1");

/** Hashes of how a mention and its neighbours are spelt, as the default encoders see no capitals. */
export function spellingFeatures(text: string, { start, end }: Span): number[] {
  const written = wordsOf(text.slice(start, end)).slice(0, MAX_WORDS);
  const words = written.map((word) => word.toLowerCase());
  const before = wordsOf(text.slice(Math.max(0, start - REACH), start)).at(-1) ?? "";
  const after = wordsOf(text.slice(end, end + REACH)).at(0) ?? "";
  const name = words.join(" ");
  const features = [
    `name ${name}`,
    `first ${words[0]}`,
    `last ${words.at(-1)}`,
    `ending ${name.slice(-3)}`,
    `length ${words.length}`,
    `shape ${shapeOf(written.slice(0, 4).join(" "))}`,
    `last shape ${shapeOf(written.at(-1) ?? "")}`,
    `before ${before.toLowerCase()}`,
    `after ${after.toLowerCase()}`,
    `shapes ${shapeOf(before).slice(0, 1)} ${shapeOf(written[0] ?? "").slice(0, 1)} ${shapeOf(after).slice(0, 1)}`,
    ...words.map((word) => `word ${word}`),
  ];
  return features.map((feature) => crc32(feature) % FEATURE_BUCKETS);
}
