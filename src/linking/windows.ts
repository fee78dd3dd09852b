import { byPosition } from "../text/offsets.ts";
import type { Name, NamedSpan } from "./names.ts";

/** The cost of distances, and of each step of Importance Rank, grows with the square of this. */
const MAX_NODES = 128;
/** From the first mention to the last, in string indexes. */
const MAX_LENGTH = 4000;
/** How far a window's passage reaches beyond its outermost mentions. */
const MARGIN = 1000;

/** Mentions that are linked together. */
export interface Window {
  spans: NamedSpan[];
  /** The text around them, without the mentions themselves. */
  context: string;
}

function contextOf(text: string, spans: NamedSpan[]): string {
  const pieces: string[] = [];
  let position = Math.max(0, spans[0].start - MARGIN);
  for (const { start, end } of spans) {
    if (start > position) pieces.push(text.slice(position, start));
    position = Math.max(position, end);
  }
  pieces.push(text.slice(position, position + MARGIN));
  return pieces.join(" ").trim();
}

/** Cuts a document's mentions into windows of bounded size, so that its cost is linear in its length. */
export function* windowsOf(text: string, spans: NamedSpan[], sizeOf: (name: Name) => number): Iterable<Window> {
  let members: NamedSpan[] = [];
  const names = new Set<Name>();
  let nodes = 0;
  for (const span of spans.toSorted(byPosition)) {
    const size = sizeOf(span.name);
    const isFull = !names.has(span.name) && nodes + size > MAX_NODES;
    if (members.length > 0 && (isFull || span.start - members[0].start > MAX_LENGTH)) {
      yield { spans: members, context: contextOf(text, members) };
      members = [];
      names.clear();
      nodes = 0;
    }
    members.push(span);
    if (!names.has(span.name)) nodes += size;
    names.add(span.name);
  }
  if (members.length > 0) yield { spans: members, context: contextOf(text, members) };
}
