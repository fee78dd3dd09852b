// The same labelled text as other people write it.
import type { Mention } from "../../src/documents/document.ts";
import { FUNCTION_WORDS, isCalendarWord, TITLES } from "../../src/text/english.ts";
import { byPosition, type Span } from "../../src/text/offsets.ts";
import { hashOf } from "../../src/text/terms.ts";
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

/** Several texts as one. */
export function joined(examples: Example[]): Example {
  const result: Example = { text: "", mentions: [] };
  for (const { text, mentions } of examples) {
    const offset = result.text.length + Number(result.text !== "");
    result.text = result.text.padEnd(offset) + text;
    for (const mention of mentions)
      result.mentions.push({ ...mention, start: mention.start + offset, end: mention.end + offset });
  }
  return result;
}

const WORD = String.raw`(?:(?:\p{Lu}\.){1,4}|St\.|(?:\p{Ll}{1,4}|al-)?\p{Lu}[\p{L}\p{N}&]*(?:['’-]\p{Lu}\p{L}*)*)`;
const RUN = new RegExp(
  String.raw`(?<![\p{L}\p{N}'’-])${WORD}(?: (?:(?:of the|of|de|van|von) )?${WORD})*(?: \d{1,3}(?![\d,.]\d|\d))?`,
  "gu",
);

/** The runs of capitalised words in prose, without the words of grammar that they start with. */
export function capitalRuns(text: string): (Span & { opensSentence: boolean })[] {
  return Array.from(text.matchAll(RUN)).flatMap(({ 0: run, index }) => {
    const words = run.split(" ").map((word) => word.toLowerCase());
    const first = words.findIndex((word) => !FUNCTION_WORDS.has(hashOf(word)));
    const start = index + run.split(" ", Math.max(0, first)).reduce((sum, word) => sum + word.length + 1, 0);
    const opensSentence = !/[\p{L},] $/u.test(text.slice(Math.max(0, start - 2), start));
    return first < 0 ? [] : { start, end: index + run.length, opensSentence };
  });
}

/** Labellers skip what they cannot link, such as "the Justice Department", but it is a name all the same. */
export function withSkippedNames({ text, mentions }: Example): Example {
  const skipped = capitalRuns(text).filter(({ start, end }) => {
    const words = text.slice(start, end).toLowerCase().split(" ");
    return (
      /\b(?:[a-z]{2,}|The) $/.test(text.slice(Math.max(0, start - 20), start)) &&
      !words.some((word) => isCalendarWord(word) || TITLES.has(word) || (word.length < 4 && words.length === 1)) &&
      !mentions.some((mention) => mention.start <= end + 1 && start <= mention.end + 1)
    );
  });
  return { text, mentions: [...mentions, ...skipped.map(({ start, end }) => ({ start, end }))].sort(byPosition) };
}

export function withoutSomeNils({ text, mentions }: Example, share: number, random: () => number): Example {
  const isDropped = ({ entity }: Mention): boolean => entity === null && random() < share;
  return {
    text,
    mentions: mentions.map((mention) => (isDropped(mention) ? { ...mention, entity: undefined } : mention)),
  };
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

/** Writes some mentions otherwise, and gives them the labels that go with that. */
export function rewritten(
  { text, mentions }: Example,
  rewrite: (written: string, mention: Mention) => [string, Mention["entity"]] | undefined,
): Example {
  const result: Example = { text: "", mentions: [] };
  let position = 0;
  for (const mention of mentions) {
    const [written, entity] = rewrite(text.slice(mention.start, mention.end), mention) ?? [
      text.slice(mention.start, mention.end),
      mention.entity,
    ];
    result.text += text.slice(position, mention.start) + written;
    result.mentions.push({ start: result.text.length - written.length, end: result.text.length, entity });
    position = mention.end;
  }
  return { ...result, text: result.text + text.slice(position) };
}

const TRADES =
  "Systems Logistics Consulting Capital Partners Foods Motors Energy Media Labs Steel Insurance Software Holdings Airways Bakery Trading Design Dental Robotics".split(
    " ",
  );
const LEGAL_FORMS = ["", "", "", " Inc.", " Inc", " Ltd", " Ltd.", " LLC", " Corp.", " GmbH", " Group"];

/** Some of the names that the KB lacks become firms that are called after what it has, and a few names are misspelt. */
export function withTraps(example: Example, words: string[], random: () => number): Example {
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  const firms = new Map<string, string | undefined>();
  const unused = words.filter((word) => !example.text.includes(word));
  return rewritten(example, (written, { entity }) => {
    if (entity === undefined) return undefined;
    if (entity) {
      const at = 1 + Math.floor(random() * (written.length - 2));
      const slip = pick(["", written[at] + written[at], pick([..."aeiou"])]);
      return /^[a-z]$/.test(written[at]) && written.length > 5 && random() < 0.03
        ? [written.slice(0, at) + slip + written.slice(at + 1), entity]
        : undefined;
    }
    const last = written.split(" ").at(-1)!;
    if (firms.has(last)) return firms.get(last) === undefined ? undefined : [firms.get(last)!, null];
    firms.set(last, unused.length > 0 && random() < 0.2 ? pick(unused) : undefined);
    return firms.get(last) === undefined ? undefined : [`${firms.get(last)} ${pick(TRADES)}${pick(LEGAL_FORMS)}`, null];
  });
}
