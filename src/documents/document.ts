/** A span of a document's text. In TypeScript, offsets are string indexes, so `text.slice(start, end)` gives it. */
export interface Mention {
  start: number;
  end: number;
  /** If given, it must be the text at the offsets. */
  text?: string;
  /** Entity ids to choose from, in place of the KB's aliases. Their order means nothing. */
  candidates?: string[];
  /** An entity id that fixes the link, and supports the other mentions. */
  pin?: string;
  /** The gold label, null for NIL. Only evaluation reads it. */
  entity?: string | null;
  [field: string]: unknown;
}

/** A text to link. Without `mentions`, they are found. Other fields pass through. */
export interface Document {
  text: string;
  mentions?: Mention[];
  [field: string]: unknown;
}

export interface RankedCandidate {
  entity: string;
  name: string;
  score: number;
  /** With `explain`: what the score was made of. */
  signals?: Record<string, number>;
  /** With `explain`: how far each group of signals pushed it up or down. In learned profiles they sum to its logit. */
  contributions?: Record<string, number>;
}

/** Another mention's candidate that lent the winner its weight. */
export interface Support {
  entity: string;
  name: string;
  /** The text of that mention. */
  mention: string;
  /** The part of the winner's Importance Rank that came along this edge. */
  share: number;
  /** The edge's weight, and the two signals that it mixes. */
  weight: number;
  pathRelatedness: number;
  textSimilarity: number;
  /** The ids along a shortest path from the winner to this entity; null if there is none within the bound. */
  forward: string[] | null;
  /** The same from this entity to the winner. */
  backward: string[] | null;
}

export interface LinkedMention extends Mention {
  text: string;
  /** Null for NIL. */
  entity: string | null;
  name: string | null;
  score: number;
  /** The entity's types, with their ancestors. */
  types: string[];
  /** Its id in Wikidata, where the KB knows that. */
  wikidata?: string;
  /** With `topK` or `explain`: the best candidates, the winner first. */
  ranking?: RankedCandidate[];
  /** With `explain`: the winner's strongest supporters. */
  support?: Support[];
  /** Given candidates that the KB lacks. */
  unknownCandidates?: string[];
}

export interface LinkedDocument extends Document {
  mentions: LinkedMention[];
}

/** What stands in the output for a document that could not be linked. */
export interface FailedDocument {
  id?: unknown;
  error: string;
}
