import { withCodePoints } from "../documents/check.ts";
import type { Document, LinkedDocument, LinkedMention } from "../documents/document.ts";
import type { Span } from "../text/offsets.ts";

const CONTEXT_LENGTH = 40;
const BINS = 10;

export type ErrorKind = "wrong entity" | "gold is no candidate" | "should be NIL" | "not found" | "not in gold";

/** One disagreement with the gold labels. Its offsets count code points. */
export interface LinkError {
  document: unknown;
  start: number;
  end: number;
  text: string;
  kind: ErrorKind;
  gold: string | null;
  predicted: string | null;
  context: string;
}

/** Each is from 0 to 1, or null where nothing could be counted. */
export interface Measures {
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

/** Its own measures are end to end: a link is right if a gold link has the same span and entity. */
export interface Scores extends Measures {
  documents: number;
  /** Mentions with a gold label, and those of them whose label is an entity. */
  mentions: number;
  linkedMentions: number;
  accuracyLinked: number | null;
  accuracyAll: number | null;
  nilPrecision: number | null;
  nilRecall: number | null;
  candidateRecall: number | null;
  /** How far the scores are from how often they are right, on average over ten ranges of score. */
  calibrationError: number | null;
}

const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);
export const spanKey = ({ start, end }: Span): string => `${start}-${end}`;

export function measuresOf(right: number, answers: number, golds: number): Measures {
  return { precision: ratio(right, answers), recall: ratio(right, golds), f1: ratio(2 * right, answers + golds) };
}

function kindOf(gold: string | null, predicted: LinkedMention | undefined, isCandidate: boolean): ErrorKind {
  if (!predicted) return "not found";
  if (gold === null) return "should be NIL";
  return isCandidate ? "wrong entity" : "gold is no candidate";
}

/** Compares linked documents with their gold labels. The links need a `ranking` of all their candidates. */
export class Evaluation {
  readonly errors: LinkError[] = [];
  /** For each range of score: the sum of the scores, less the right answers. */
  readonly #overconfidence = new Float64Array(BINS);
  #scored = 0;
  readonly #tally = {
    documents: 0,
    goldLinks: 0,
    goldNils: 0,
    links: 0,
    nils: 0,
    rightLinks: 0,
    rightNils: 0,
    amongCandidates: 0,
  };

  /** `wereFound` says that the linked mentions were detected, and so match gold by span and not by position. */
  add(gold: Document, linked: LinkedDocument, wereFound: boolean): void {
    const tally = this.#tally;
    const unmatched = new Map(wereFound ? linked.mentions.map((mention) => [spanKey(mention), mention]) : []);
    const faults: Pick<LinkError, "start" | "end" | "kind" | "gold" | "predicted">[] = [];
    tally.documents++;
    for (const [i, { start, end, entity }] of (gold.mentions ?? []).entries()) {
      const predicted = wereFound ? unmatched.get(spanKey({ start, end })) : linked.mentions[i];
      unmatched.delete(spanKey({ start, end }));
      // A mention without a label counts neither way.
      if (entity === undefined) continue;
      const answer = predicted?.entity ?? null;
      const isCandidate = predicted?.ranking?.some((candidate) => candidate.entity === entity) ?? false;
      tally[entity === null ? "goldNils" : "goldLinks"]++;
      tally[answer === null ? "nils" : "links"]++;
      if (predicted) {
        this.#overconfidence[Math.min(BINS - 1, Math.floor(predicted.score * BINS))] +=
          predicted.score - Number(answer === entity);
        this.#scored++;
      }
      if (isCandidate) tally.amongCandidates++;
      if (answer === entity) tally[entity === null ? "rightNils" : "rightLinks"]++;
      else faults.push({ start, end, kind: kindOf(entity, predicted, isCandidate), gold: entity, predicted: answer });
    }
    for (const { start, end, entity } of unmatched.values()) {
      if (entity === null) continue;
      tally.links++;
      faults.push({ start, end, kind: "not in gold", gold: null, predicted: entity });
    }
    const { text } = gold;
    const mentions = faults.map((fault): LinkError => {
      const context = text.slice(Math.max(0, fault.start - CONTEXT_LENGTH), fault.end + CONTEXT_LENGTH);
      return { document: gold.id, text: text.slice(fault.start, fault.end), ...fault, context: context.toWellFormed() };
    });
    for (const error of withCodePoints({ text, mentions }).mentions) this.errors.push(error);
  }

  scores(): Scores {
    const { documents, goldLinks, goldNils, links, nils, rightLinks, rightNils, amongCandidates } = this.#tally;
    return {
      documents,
      mentions: goldLinks + goldNils,
      linkedMentions: goldLinks,
      accuracyLinked: ratio(rightLinks, goldLinks),
      accuracyAll: ratio(rightLinks + rightNils, goldLinks + goldNils),
      nilPrecision: ratio(rightNils, nils),
      nilRecall: ratio(rightNils, goldNils),
      candidateRecall: ratio(amongCandidates, goldLinks),
      calibrationError: ratio(
        this.#overconfidence.reduce((sum, gap) => sum + Math.abs(gap), 0),
        this.#scored,
      ),
      ...measuresOf(rightLinks, links, goldLinks),
    };
  }
}
