import { setImmediate } from "node:timers/promises";
import type { HashedChoice } from "../../models/associations.ts";
import type { Choice } from "../../models/choices.ts";
import { spanKey } from "../evaluation/evaluation.ts";
import type { Level } from "../linking/learned/cascade.ts";
import type { Contest } from "../linking/learned/contest.ts";
import { cuesOf, nilTraitsOf, traitsOf } from "../linking/learned/cues.ts";
import type { RankOptions } from "../linking/learned/ranker.ts";
import type { Scene } from "../linking/learned/scene.ts";
import { hasAlias } from "../linking/learned/wide-finder.ts";
import type { Course, Example } from "./course.ts";

/** Long work calls this now and then, which lets the writer's lease be renewed. */
export const breathe = (): Promise<void> => setImmediate();

/** One contest with its right answer. */
export interface Lesson extends Choice, HashedChoice {
  /** Its part of its course, or `FOLDS` if it is held out. */
  fold: number;
  foreignShare: number;
  /** Set where none of the candidates is right, though the KB has the entity. */
  isMissed: boolean;
  isAlias: boolean;
}

/** A name's mentions may differ in their labels, and each label is a lesson. */
function lessonsOf(
  level: Level,
  contest: Contest,
  scene: Scene,
  golds: Map<string, number | null | undefined>,
): Omit<Lesson, "fold" | "foreignShare">[] {
  const spans = contest.span ? [contest.span] : scene.spans.filter(({ name }) => name === contest.name);
  const labels = spans.map((span) => golds.get(spanKey(span))).filter((gold) => gold !== undefined);
  const repeats = contest.span ? scene.spans.filter(({ name }) => name === contest.name).length : 1;
  const { rows, logits, candidates, name } = contest;
  return [...new Set(labels)].flatMap((label) => {
    const gold = candidates.findIndex(({ entity }) => entity.number === label);
    // What an earlier stage has lost, no answer of this one can mend.
    if (gold < 0 && name.candidates.some(({ entity }) => entity.number === label)) return [];
    const weight = Math.sqrt(labels.filter((other) => other === label).length / repeats);
    const [cues, traits] =
      level === "mention"
        ? [
            cuesOf(scene, contest),
            [...candidates.map(({ entity }) => traitsOf(scene, name, entity)), nilTraitsOf(scene, name)],
          ]
        : [[], []];
    return {
      rows: rows.slice(),
      logits: [...logits],
      gold,
      weight,
      cues,
      traits,
      isMissed: gold < 0 && label !== null,
      isAlias: name.candidates.some(hasAlias),
    };
  });
}

/** Runs the cascade up to one level on every example, and gives what that level has to decide. */
export async function gatherLessons(
  level: Level,
  courses: Course[],
  optionsFor: (fold: number) => RankOptions,
  onFraction: (fraction: number) => void,
): Promise<Lesson[]> {
  const lessons: Lesson[] = [];
  const total = courses.reduce((sum, { training, heldOut }) => sum + training.length + heldOut.length, 0);
  let done = 0;
  async function study(course: Course, example: Example, fold: number): Promise<void> {
    const golds = new Map(example.mentions.map((mention) => [spanKey(mention), course.goldOf(mention, example)]));
    const see = (contest: Contest, scene: Scene): void => {
      for (const lesson of lessonsOf(level, contest, scene, golds))
        lessons.push({ ...lesson, weight: lesson.weight * course.weight, fold, foreignShare: course.foreignShare });
    };
    await course.rank(example, { ...optionsFor(fold), observer: { level, see } });
    onFraction(++done / total);
    await breathe();
  }
  for (const course of courses) for (const [example, fold] of course.folded()) await study(course, example, fold);
  return lessons;
}
