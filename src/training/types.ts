// Learns a typed KB's types from the mentions that link to its entities.
import type { Mention } from "../documents/document.ts";
import type { OnProgress } from "../kb/build/report.ts";
import type { EncoderId } from "../typing/model.ts";
import type { EncodedMention } from "../typing/sample.ts";
import type { SavedTypingModel } from "../typing/saved.ts";
import { TypingTrainer } from "../typing/trainer.ts";
import { type Course, type Example, FOLDS } from "./course.ts";
import { goldTypes } from "./gold-types.ts";
import { spread } from "./split.ts";

const MIN_MENTIONS = 50;
/** With fewer of its mentions typed, a KB's types would not cover its NIL names either. */
const MIN_TYPED_SHARE = 0.2;
const MAX_MENTIONS = 12_000;
const MAX_DEV_MENTIONS = 1000;
const MAX_TYPES = 200;

/** The types of the mentions to learn from and to check on: a link has its entity's, else those that it is labelled with. */
export function typedMentions({ kb, training, heldOut }: Course): Map<Mention, string[]> {
  const labelled = (examples: Example[]): Mention[] =>
    examples.flatMap(({ mentions }) => mentions.filter(({ entity }) => entity !== undefined));
  const typed = (examples: Example[]): [Mention, string[]][] =>
    labelled(examples).flatMap((mention) => {
      const types = goldTypes(kb, mention);
      return types.length > 0 ? [[mention, types]] : [];
    });
  const own = typed(training);
  const isEnough = own.length >= Math.max(MIN_MENTIONS, MIN_TYPED_SHARE * labelled(training).length);
  if (!isEnough || own.every(([, types]) => String(types) === String(own[0][1]))) return new Map();
  return new Map([...spread(own, MAX_MENTIONS), ...spread(typed(heldOut), MAX_DEV_MENTIONS)]);
}

const halfOf = (fold: number): number => Number(fold >= FOLDS / 2);

/** Fits a model to all the folds, and one to each half of them, by which the other half is judged. */
export class TypeLearner {
  readonly #trainers: [first: TypingTrainer, second: TypingTrainer, all: TypingTrainer];

  constructor(encoder: EncoderId) {
    this.#trainers = [new TypingTrainer(encoder), new TypingTrainer(encoder), new TypingTrainer(encoder)];
  }

  add(mention: EncodedMention, types: string[], fold: number): void {
    this.#trainers[2].add(mention, types, fold === FOLDS ? "dev" : "training");
    if (fold < FOLDS) this.#trainers[halfOf(fold)].add(mention, types);
  }

  /** A model without each fold, and last the one with them all. */
  async fit(seed: number, onProgress?: OnProgress): Promise<(SavedTypingModel | undefined)[]> {
    const models: (SavedTypingModel | undefined)[] = [];
    for (const [i, trainer] of this.#trainers.entries()) {
      const report = (fraction: number): void =>
        onProgress?.({ stage: "learning the types", fraction: (i + fraction * (i < 2 ? 1 : 2)) / 4 });
      const options = { seed, maxTypes: MAX_TYPES, onProgress: report };
      models.push(trainer.counts.training > 0 ? (await trainer.train(options)).model.toJSON() : undefined);
    }
    return Array.from({ length: FOLDS + 1 }, (_, fold) => models[fold === FOLDS ? 2 : 1 - halfOf(fold)]);
  }

  close(): void {
    for (const trainer of this.#trainers) trainer.close();
  }
}
