// A corrected document is the API's own input: `pin` fixes a link, and an empty list of candidates makes a NIL.
import type { Document, LinkedDocument, Mention } from "../../../src/documents/document.ts";
import { byPosition, type Span } from "../../../src/text/offsets.ts";

/** `undo` leaves a mention to the linker again. */
export type Correction = { pin: string } | "nil" | "undo" | "remove";

export const keyOf = ({ start, end }: Span): string => `${start}-${end}`;
export const isSaidNil = ({ candidates }: Mention): boolean => candidates?.length === 0;
export const isCorrected = (mention: Mention): boolean => typeof mention.pin === "string" || isSaidNil(mention);

/** What to send again of a result's mentions. */
export const asGiven = (mentions: Mention[]): Mention[] =>
  mentions.map(({ start, end, pin, candidates }) => ({ start, end, pin, candidates }));

export function corrected(mentions: Mention[], spans: Span[], correction: Correction): Mention[] {
  const keys = new Set(spans.map(keyOf));
  return mentions.flatMap((mention) => {
    const { start, end } = mention;
    if (!keys.has(keyOf(mention))) return mention;
    if (correction === "remove") return [];
    return { start, end, ...(correction === "nil" ? { candidates: [] } : correction === "undo" ? {} : correction) };
  });
}

/** A new mention replaces those that it overlaps. */
export function withSpan(mentions: Mention[], span: Span): Mention[] {
  return [...mentions.filter(({ start, end }) => end <= span.start || start >= span.end), { ...span }].sort(byPosition);
}

/** Every answer as a gold label, and nothing that would give it away to `train` or `eval`. */
export function labelled({ id, text, mentions }: LinkedDocument): Document {
  return { id, text, mentions: mentions.map(({ start, end, text, entity }) => ({ start, end, text, entity })) };
}
