// The same labelled text as other people write it. Every rewrite keeps its offsets.
import type { Example } from "../../src/training/course.ts";

/** Each line that has a mention, as a document of its own. */
export function sentencesOf({ text, mentions, blindfold }: Example): Example[] {
  return Array.from(text.matchAll(/.+/g), ({ 0: line, index }) => ({
    text: line,
    blindfold,
    mentions: mentions
      .filter(({ start, end }) => start >= index && end <= index + line.length)
      .map((mention) => ({ ...mention, text: undefined, start: mention.start - index, end: mention.end - index })),
  })).filter((sentence) => sentence.mentions.length > 0 && /[a-z]{3} [a-z]{2}/.test(sentence.text));
}

export function lowerCased(example: Example): Example {
  return { ...example, text: example.text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) };
}

/** As a headline. */
export function titleCased(example: Example): Example {
  return { ...example, text: example.text.replace(/(?<=^| )[a-z](?=[a-z]{3})/g, (letter) => letter.toUpperCase()) };
}

/** Punctuation stands close to its word, and sentences run on, unlike in a tokenised corpus. */
export function asTyped({ text, mentions }: Example): Example {
  const gaps = Array.from(text.matchAll(/ (?=[,.;:?!)]|'s\b|n't\b)|(?<=\() /g), ({ index }) => index);
  const moved = (index: number): number => index - gaps.filter((gap) => gap < index).length;
  const closed = text.replace(/ (?=[,.;:?!)]|'s\b|n't\b)|(?<=\() /g, "").replace(/(?<=[a-z]\.)\n/g, " ");
  return {
    text: closed,
    mentions: mentions.map((mention) => ({
      ...mention,
      text: undefined,
      start: moved(mention.start),
      end: moved(mention.end),
    })),
  };
}
