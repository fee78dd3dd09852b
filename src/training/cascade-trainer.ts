import { boost } from "../../models/boosting.ts";
import { Forest } from "../../models/forest.ts";
import { seededRandom } from "../../models/random.ts";
import type { OnProgress } from "../kb/build/report.ts";
import type { Level } from "../linking/learned/cascade.ts";
import type { DenseReader, DenseStage } from "../linking/learned/dense-reader.ts";
import { COLUMN_NAMES, COLUMNS, WIDTH, writeLead } from "../linking/learned/signals/index.ts";
import type { Weights } from "../linking/learned/weights.ts";
import { type Course, FOLDS } from "./course.ts";
import { gatherLessons, type Lesson } from "./lessons.ts";
import { learnReadings } from "./readings.ts";
import { learnUsage } from "./usage.ts";

/** The first level sees every candidate, so it has few trees and takes large steps. */
const LEVELS = {
  name: { stages: ["name"], trees: 36, rate: 0.4 },
  mention: { stages: ["name", "graph", "mention"], trees: 160, rate: 0.11 },
  // It gets only its own signals. Given the others again, it learnt that the trees before it fit their own examples.
  dense: { stages: ["dense"], trees: 80, rate: 0.08 },
};

export interface TrainerOptions {
  seed: number;
  /** Whether the weights are for the one course's KB, and so may learn its types. */
  isForOneKb?: boolean;
  /** Whether to learn the words around each name of the one course. */
  hasUsage?: boolean;
  /** The size of the second level's steps. */
  mentionRate?: number;
  /** Groups of signals to do without. */
  without?: string[];
  onProgress?: OnProgress;
}

/** Of the lessons that no candidate wins, the share that are truly NIL. The share so far counts as ten of them. */
function nilShareIn(lessons: Lesson[], isAlias: boolean, before: number): number {
  const lost = lessons.filter((lesson) => lesson.gold < 0 && lesson.isAlias === isAlias);
  const sum = (some: Lesson[]): number => some.reduce((total, { weight }) => total + weight, 0);
  return (sum(lost.filter(({ isMissed }) => !isMissed)) + 10 * before) / (sum(lost) + 10);
}

/** Fits the cascade's levels in their order. Each adds trees to those that it starts with. */
export class CascadeTrainer {
  weights: Weights;
  readonly #options: TrainerOptions;
  readonly #random: () => number;
  /** For each fold, what was learnt without it: trees would trust what had seen their examples far too much. */
  #unseeing: Partial<Weights>[] = [];

  constructor(start: Weights, options: TrainerOptions) {
    this.weights = start;
    this.#options = options;
    this.#random = seededRandom(options.seed);
  }

  /** The levels that need no encoder. */
  async fit(courses: Course[]): Promise<void> {
    if (this.#options.hasUsage) {
      const usages = await learnUsage(courses[0], this.weights, this.#options.onProgress);
      this.#adopt(usages.map((usage) => ({ usage })));
    }
    const names = await this.#gather("name", courses);
    const { nilShare, aliasNilShare = nilShare } = this.weights;
    this.weights = {
      ...this.weights,
      temperature: undefined,
      nilShare: nilShareIn(names, false, nilShare),
      aliasNilShare: nilShareIn(names, true, aliasNilShare),
      name: this.#boost("name", this.weights.name, names),
    };
    names.length = 0;

    const mentions = await this.#gather("mention", courses);
    if (!this.#options.without?.includes("associations")) this.#associate(mentions);
    this.weights = { ...this.weights, mention: this.#boost("mention", this.weights.mention, mentions) };
  }

  /** The last level, for one encoder. It follows `fit`. */
  async fitDense(courses: Course[], reader: DenseReader, start = new Forest(0)): Promise<void> {
    const learnt = this.#options.isForOneKb ? await learnReadings(courses[0], this.weights, reader, this.#options) : [];
    const own = { encoder: reader.model, graphKey: reader.encoder.graphKey, forest: new Forest(0) };
    const stageFor = (fold: number): DenseStage => reader.stageWith({ ...own, ...learnt[fold] });
    const forest = this.#boost("dense", start, await this.#gather("dense", courses, stageFor));
    const others = this.weights.dense.filter(({ encoder }) => encoder !== own.encoder);
    this.weights = { ...this.weights, dense: [...others, { ...own, ...learnt[FOLDS], forest }] };
  }

  #gather(level: Level, courses: Course[], stageFor?: (fold: number) => DenseStage): Promise<Lesson[]> {
    const byFold = Array.from({ length: FOLDS + 1 }, (_, fold) => ({
      weights: { ...this.weights, ...this.#unseeing[fold] },
      dense: stageFor?.(fold),
    }));
    const onFraction = (fraction: number): void =>
      this.#options.onProgress?.({ stage: `measuring ${level} signals`, fraction });
    return gatherLessons(level, courses, (fold) => byFold[fold], onFraction);
  }

  /** Takes what was learnt without each fold, and last with them all. */
  #adopt(parts: Partial<Weights>[]): void {
    this.#unseeing = parts.map((part, fold) => ({ ...this.#unseeing[fold], ...part }));
    this.weights = { ...this.weights, ...parts[FOLDS] };
  }

  #associate(lessons: Lesson[]): void {
    const column = COLUMN_NAMES.indexOf("association");
    const fitted = Array.from({ length: FOLDS + 1 }, (_, unseen) => {
      this.#options.onProgress?.({ stage: "learning contexts", fraction: unseen / (FOLDS + 1) });
      return this.weights.associations.trained(
        lessons.filter(({ fold }) => fold !== unseen && fold !== FOLDS),
        this.#random,
      );
    });
    const others = lessons.filter(({ foreignShare, fold }) => foreignShare === 0 && fold < FOLDS);
    const foreign =
      lessons.some(({ foreignShare }) => foreignShare > 0) && this.weights.associations.trained(others, this.#random);
    for (const { rows, cues, traits, logits, fold, foreignShare } of lessons) {
      const judge = foreign && this.#random() < foreignShare ? foreign : fitted[fold];
      const nil = judge.score(cues, traits.at(-1)!);
      for (const place of logits.keys()) rows[place * WIDTH + column] = judge.score(cues, traits[place]) - nil;
      writeLead(rows, COLUMN_NAMES.indexOf("associationLead"));
    }
    this.#adopt(fitted.map((associations) => ({ associations })));
  }

  #boost(level: Level, start: Forest, lessons: Lesson[]): Forest {
    const { stages, trees, rate } = LEVELS[level];
    const { without = [], mentionRate = rate, onProgress } = this.#options;
    const scored = lessons.map((lesson) => ({
      ...lesson,
      logits: lesson.logits.map((logit, place) => logit + start.score(lesson.rows, place * WIDTH)),
    }));
    const added = boost(
      scored.filter(({ fold }) => fold < FOLDS),
      scored.filter(({ fold }) => fold === FOLDS),
      {
        columns: [...COLUMNS.keys()].filter(
          (i) => stages.includes(COLUMNS[i].signal.stage) && !without.includes(COLUMNS[i].signal.group),
        ),
        trends: COLUMNS.map(({ trend }) => trend),
        trees,
        rate: level === "mention" ? mentionRate : rate,
        // Small leaves suit few examples, and would only memorise many.
        minWeight: Math.min(8, 1 + lessons.length / 4000),
        l2: 10,
        random: this.#random,
        onTree: (fraction) => onProgress?.({ stage: `fitting the ${level} trees`, fraction }),
      },
    );
    return start.with(added);
  }
}
