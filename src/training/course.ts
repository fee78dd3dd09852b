import type { Mention } from "../documents/document.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { type Blindfold, NO_BLINDFOLD } from "../linking/learned/blindfold.ts";
import { LearnedRanker, type RankOptions } from "../linking/learned/ranker.ts";
import type { Weights } from "../linking/learned/weights.ts";
import { winnerOf } from "../linking/ranking.ts";

export const FOLDS = 4;

/** A document to learn from. A mention without `entity` is only context. */
export interface Example {
  text: string;
  mentions: Mention[];
  blindfold?: Blindfold;
}

/** Some examples on one KB. */
export class Course {
  readonly kb: KnowledgeBase;
  readonly ranker: LearnedRanker;
  /** Neighbours in this list may be alike, and so are never fitted apart. */
  readonly training: Example[];
  /** These tell when to stop. */
  readonly heldOut: Example[];
  /** What each of its mentions counts for, among other courses. */
  weight = 1;
  /** Above 0, this share of its lessons is judged by associations from the other courses, as text of a new kind would be. */
  foreignShare = 0;
  /** Sightings for this KB alone. */
  sightings: Weights["sightings"];

  constructor(kb: KnowledgeBase, training: Example[], heldOut: Example[], pathBound?: number) {
    this.kb = kb;
    this.ranker = new LearnedRanker(kb, pathBound);
    this.training = training;
    this.heldOut = heldOut;
  }

  /** Each example with its part of the course, or with `FOLDS` if it is held out. */
  *folded(): Iterable<[Example, fold: number]> {
    for (const [i, example] of this.training.entries()) yield [example, Math.floor((i * FOLDS) / this.training.length)];
    for (const example of this.heldOut) yield [example, FOLDS];
  }

  /** A mention's gold entity by its number; null for NIL, and undefined for no label. */
  goldOf({ entity }: Mention, { blindfold = NO_BLINDFOLD }: Example): number | null | undefined {
    const number = typeof entity === "string" ? this.kb.entityById(entity)?.number : entity;
    return typeof number === "number" && blindfold.hidden.has(number) ? null : number;
  }

  rank({ text, mentions, blindfold }: Example, options: RankOptions): ReturnType<LearnedRanker["rank"]> {
    const weights = this.sightings ? { ...options.weights, sightings: this.sightings } : options.weights;
    return this.ranker.rank(text, mentions, { ...options, weights, blindfold });
  }

  /** The share of the held-out mentions that some weights get right, NIL included. */
  async accuracy(options: RankOptions): Promise<number> {
    let [right, all] = [0, 0];
    for (const example of this.heldOut) {
      for (const [i, [, ranking]] of (await this.rank(example, options)).entries()) {
        const gold = this.goldOf(example.mentions[i], example);
        if (gold === undefined) continue;
        all++;
        if ((winnerOf(ranking)?.entity.number ?? null) === gold) right++;
      }
    }
    return right / all;
  }
}
