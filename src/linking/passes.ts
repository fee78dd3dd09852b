import type { Encoder, TokenVectors } from "../../models/encoder.ts";
import { startsAsian } from "../text/han.ts";
import type { Span } from "../text/offsets.ts";
import type { EncodedMention } from "../typing/sample.ts";

/** Of one pass. It starts a little before a mention, and serves all that it reaches. */
const PASSAGE_TOKENS = 96;
const LEAD_IN = 100;
const HAN_LEAD_IN = 30;
/** A mention needs this many tokens after it, unless the text ends. */
const MIN_TOKENS_AFTER = 8;

/** A mention in one of the encoder's passes, with its first token and the one after its last. */
export interface ReadMention extends EncodedMention {
  first: number;
  after: number;
}

function startBefore(text: string, { start }: Span): number {
  const from = Math.max(0, start - (startsAsian(text, start) ? HAN_LEAD_IN : LEAD_IN));
  return from === 0 ? 0 : from + text.slice(from, start).search(/(?<=\s)|(?=\p{sc=Han})|$/u);
}

function tokensOf({ starts, ends }: TokenVectors, { start, end }: Span): { first: number; after: number } {
  const count = starts.length;
  const first = Math.min(count - 2, ends.findIndex((index) => index > start) >>> 0);
  return { first, after: Math.max(first + 1, starts.findLastIndex((index, i) => i < count - 1 && index < end) + 1) };
}

/** Reads some spans, which are in order, in as few passes as reach them all. Yields each with its place among them. */
export async function* readMentions(
  encoder: Encoder,
  document: string,
  spans: Span[],
): AsyncIterable<[place: number, mention: ReadMention]> {
  for (let next = 0; next < spans.length; ) {
    const from = startBefore(document, spans[next]);
    const text = document.slice(from, from + 20 * PASSAGE_TOKENS);
    const pass = await encoder.tokenVectors(text, PASSAGE_TOKENS);
    for (const opener = next; next < spans.length; next++) {
      const span = { start: spans[next].start - from, end: spans[next].end - from };
      const { first, after } = tokensOf(pass, span);
      const isAtEnd = pass.ids.length === PASSAGE_TOKENS && after + MIN_TOKENS_AFTER >= PASSAGE_TOKENS;
      if (next > opener && (isAtEnd || span.end > text.length)) break;
      yield [next, { pass, text, span, first, after }];
    }
  }
}
