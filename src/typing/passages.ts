import type { Encoder } from "../../models/encoder.ts";
import { byPosition, type Span } from "../text/offsets.ts";
import type { EncodedMention } from "./sample.ts";

const PASSAGE_TOKENS = 256;
/** In characters before a passage's first mention. From Chinese on, a character is a token or more. */
const [LEAD_IN, HAN_LEAD_IN] = [200, 60];
/** A mention needs this many tokens after it, unless the text ends. */
const TOKENS_AFTER = 16;

function passageStart(text: string, { start }: Span): number {
  const isHan = /[\u2e80-\uffff]/.test(text.slice(Math.max(0, start - LEAD_IN), start));
  const from = Math.max(0, start - (isHan ? HAN_LEAD_IN : LEAD_IN));
  return from === 0 ? 0 : from + text.slice(from, start).search(/(?<=\s)|(?=\p{sc=Han})|$/u);
}

/** Reads a text of any length in passages, each of which serves all the mentions that it reaches. In order of position. */
export async function* encodeMentions<M extends Span>(
  encoder: Pick<Encoder, "tokenVectors">,
  whole: string,
  mentions: M[],
): AsyncIterable<[M, EncodedMention]> {
  const sorted = mentions.toSorted(byPosition);
  for (let next = 0; next < sorted.length; ) {
    const from = passageStart(whole, sorted[next]);
    const text = whole.slice(from, from + 20 * PASSAGE_TOKENS);
    const pass = await encoder.tokenVectors(text, PASSAGE_TOKENS);
    const isToTheEnd = pass.ids.length < PASSAGE_TOKENS && from + text.length === whole.length;
    const reach = isToTheEnd ? whole.length : from + (pass.starts.at(-TOKENS_AFTER) ?? 0);
    do {
      const mention = sorted[next++];
      yield [mention, { pass, text, span: { start: mention.start - from, end: mention.end - from } }];
    } while (next < sorted.length && sorted[next].end <= reach);
  }
}
