import type { Encoder } from "../../models/encoder.ts";
import { byPosition, type Span } from "../text/offsets.ts";
import type { EncodedMention } from "./sample.ts";

/** How many characters are read on either side of a mention. From Chinese on, a character is a token or more. */
export interface Margin {
  before: number;
  after: number;
  hanBefore: number;
  hanAfter: number;
}

export interface PassageSize {
  tokens: number;
  /** A mention needs this many tokens after it, unless its stretch of the text ends. */
  tokensAfter: number;
  /** For a mention that has none of its own. */
  margin: Margin;
}

/** Enough for the few tokens on either side that a typing model attends to. */
export const TYPING_MARGIN: Margin = { before: 48, after: 36, hanBefore: 24, hanAfter: 24 };

const LONG_PASSAGES: PassageSize = {
  tokens: 256,
  tokensAfter: 16,
  margin: { before: 200, after: Infinity, hanBefore: 60, hanAfter: Infinity },
};
/** For linking, which reads only the few mentions that are in doubt. */
export const SHORT_PASSAGES: PassageSize = {
  tokens: 96,
  tokensAfter: 9,
  margin: { before: 100, after: 80, hanBefore: 30, hanAfter: 66 },
};

type Margined = Span & { margin?: Margin };

const HAN_ON = /[\u2e80-\uffff]/;
const WORD_START = /(?<=\s)|(?=\p{sc=Han})|$/u;
/** A longer word is cut. */
const MAX_WORD_LENGTH = 30;

/** A mention with its margins, in whole words. */
function surroundingsOf(text: string, { start, end, margin }: Margined, size: PassageSize): Span {
  const { before, after, hanBefore, hanAfter } = margin ?? size.margin;
  const isHan = HAN_ON.test(text.slice(Math.max(0, start - before), start));
  const from = Math.max(0, start - (isHan ? hanBefore : before));
  const to = Math.min(text.length, end + (isHan || HAN_ON.test(text.slice(start, end)) ? hanAfter : after));
  return {
    start: from === 0 ? 0 : from + text.slice(from, start).search(WORD_START),
    end: to + text.slice(to, to + MAX_WORD_LENGTH).search(WORD_START),
  };
}

/** The pieces of a text that are near a mention, each with its mentions in order. */
function stretchesOf<M extends Margined>(text: string, mentions: M[], size: PassageSize): [Span, M[]][] {
  const stretches: [Span, M[]][] = [];
  const placed = mentions.map((mention) => ({ mention, ...surroundingsOf(text, mention, size) }));
  for (const { mention, start, end } of placed.sort((a, b) => a.start - b.start)) {
    if (start > (stretches.at(-1)?.[0].end ?? -1)) stretches.push([{ start, end }, []]);
    const [stretch, own] = stretches.at(-1)!;
    stretch.end = Math.max(stretch.end, end);
    own.push(mention);
  }
  return stretches.map(([stretch, own]) => [stretch, own.sort(byPosition)]);
}

/** Reads a text of any length in passages, each of which serves all the mentions that it reaches. In order of position. */
export async function* encodeMentions<M extends Margined>(
  encoder: Pick<Encoder, "tokenVectors">,
  whole: string,
  mentions: M[],
  size = LONG_PASSAGES,
): AsyncIterable<[M, EncodedMention]> {
  for (const [stretch, sorted] of stretchesOf(whole, mentions, size)) {
    for (let next = 0; next < sorted.length; ) {
      const from = next === 0 ? stretch.start : surroundingsOf(whole, sorted[next], size).start;
      const text = whole.slice(from, Math.min(stretch.end, from + 20 * size.tokens));
      const pass = await encoder.tokenVectors(text, size.tokens);
      const isToTheEnd = pass.ids.length < size.tokens && from + text.length === stretch.end;
      const reach = isToTheEnd ? stretch.end : from + (pass.starts.at(-size.tokensAfter) ?? 0);
      do {
        const mention = sorted[next++];
        yield [mention, { pass, text, span: { start: mention.start - from, end: mention.end - from } }];
      } while (next < sorted.length && sorted[next].end <= reach);
    }
  }
}
