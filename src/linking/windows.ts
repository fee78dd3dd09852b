import { byPosition, type Span } from "../text/offsets.ts";
import type { Name, NamedSpan } from "./names.ts";

/** The cost of distances, and of each step of Importance Rank, grows with the square of this. */
const MAX_NODES = 128;
/** From the first mention to the last, in string indexes. */
const MAX_LENGTH = 4000;
/** How far a window's passage reaches beyond its outermost mentions. */
const MARGIN = 1000;

/** Mentions that are linked together. */
export interface Window<Kind extends Name = Name> {
  spans: NamedSpan<Kind>[];
  /** The text that they are read in. */
  passage: Span;
}

/** A window's passage without the mentions themselves. */
export function contextOf(text: string, { spans, passage }: Window): string {
  const pieces: string[] = [];
  let position = passage.start;
  for (const { start, end } of spans) {
    if (start > position) pieces.push(text.slice(position, start));
    position = Math.max(position, end);
  }
  pieces.push(text.slice(position, passage.end));
  return pieces.join(" ").trim();
}

function windowOf<Kind extends Name>(text: string, spans: NamedSpan<Kind>[]): Window<Kind> {
  const end = spans.reduce((last, span) => Math.max(last, span.end), 0);
  return { spans, passage: { start: Math.max(0, spans[0].start - MARGIN), end: Math.min(text.length, end + MARGIN) } };
}

/** Cuts a document's mentions into windows of bounded size, so that its cost is linear in its length. */
export function* windowsOf<Kind extends Name>(
  text: string,
  spans: NamedSpan<Kind>[],
  sizeOf: (name: Kind) => number,
): Iterable<Window<Kind>> {
  let members: NamedSpan<Kind>[] = [];
  const names = new Set<Name>();
  let nodes = 0;
  for (const span of spans.toSorted(byPosition)) {
    const size = sizeOf(span.name);
    const isFull = !names.has(span.name) && nodes + size > MAX_NODES;
    if (members.length > 0 && (isFull || span.start - members[0].start > MAX_LENGTH)) {
      yield windowOf(text, members);
      members = [];
      names.clear();
      nodes = 0;
    }
    members.push(span);
    if (!names.has(span.name)) nodes += size;
    names.add(span.name);
  }
  if (members.length > 0) yield windowOf(text, members);
}
