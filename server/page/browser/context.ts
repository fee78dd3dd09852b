// What the views need from the page that holds them.
import type { LinkedMention, RankedCandidate } from "../../../src/documents/document.ts";
import type { Span } from "../../../src/text/offsets.ts";
import type { EntityCard } from "../saved.ts";
import type { Correction } from "./corrections.ts";

export type Describe = (id: string) => Promise<EntityCard | undefined>;

/** Only a page with a server has one. */
export interface Editor {
  correct(spans: Span[], correction: Correction): void;
  /** Hears that the corrections so far were downloaded. */
  markSaved(): void;
  /** The ranking that a mention had before it was corrected. */
  formerRanking(mention: LinkedMention): RankedCandidate[];
}
