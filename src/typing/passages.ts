import type { Encoder } from "../../models/encoder.ts";
import { byPosition, type Span } from "../text/offsets.ts";
import type { EncodedMention } from "./sample.ts";

export interface PassageSize {
  tokens: number;
  /** In characters before its first mention. From Chinese on, a character is a token or more. */
  leadIn: number;
  hanLeadIn: number;
  /** A mention needs this many tokens after it, unless the text ends. */
  tokensAfter: number;
}

export const LONG_PASSAGES: PassageSize = { tokens: 256, leadIn: 200, hanLeadIn: 60, tokensAfter: 16 };
/** For linking, which reads only the few mentions that are in doubt. */
export const SHORT_PASSAGES: PassageSize = { tokens: 96, leadIn: 100, hanLeadIn: 30, tokensAfter: 9 };

function passageStart(text: string, { start }: Span, { leadIn, hanLeadIn }: PassageSize): number {
  const isHan = /[\u2e80-\uffff]/.test(text.slice(Math.max(0, start - leadIn), start));
  const from = Math.max(0, start - (isHan ? hanLeadIn : leadIn));
  return from === 0 ? 0 : from + text.slice(from, start).search(/(?<=\s)|(?=\p{sc=Han})|$/u);
}

/** Reads a text of any length in passages, each of which serves all the mentions that it reaches. In order of position. */
export async function* encodeMentions<M extends Span>(
  encoder: Pick<Encoder, "tokenVectors">,
  whole: string,
  mentions: M[],
  size = LONG_PASSAGES,
): AsyncIterable<[M, EncodedMention]> {
  const sorted = mentions.toSorted(byPosition);
  for (let next = 0; next < sorted.length; ) {
    const from = passageStart(whole, sorted[next], size);
    const text = whole.slice(from, from + 20 * size.tokens);
    const pass = await encoder.tokenVectors(text, size.tokens);
    const isToTheEnd = pass.ids.length < size.tokens && from + text.length === whole.length;
    const reach = isToTheEnd ? whole.length : from + (pass.starts.at(-size.tokensAfter) ?? 0);
    do {
      const mention = sorted[next++];
      yield [mention, { pass, text, span: { start: mention.start - from, end: mention.end - from } }];
    } while (next < sorted.length && sorted[next].end <= reach);
  }
}
