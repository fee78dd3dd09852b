import type { OnProgress } from "../../kb/build/report.ts";
import type { Reader, Reading } from "../../linking/cross/reader.ts";
import { type Ranking, winnerOf } from "../../linking/ranking.ts";
import type { Example } from "../course.ts";
import { breathe } from "../lessons.ts";

/** What was made of a labelled mention, with its gold id; null for NIL. */
export type Answer<Made> = [made: Made, gold: string | null];

const LEAST_CHANCE = 1e-4;

/** Runs some work on each document, and keeps what it makes of the labelled mentions. */
export async function answersOf<Made>(
  examples: Example[],
  work: (example: Example) => Promise<Made[]>,
  onProgress?: OnProgress,
): Promise<Answer<Made>[]> {
  const answers: Answer<Made>[] = [];
  for (const [done, example] of examples.entries()) {
    onProgress?.({ stage: "checking the cross-encoder", fraction: done / examples.length });
    if (example.mentions.every(({ entity }) => entity === undefined)) continue;
    for (const [i, made] of (await work(example)).entries()) {
      const { entity } = example.mentions[i];
      if (entity !== undefined) answers.push([made, entity]);
    }
    await breathe();
  }
  return answers;
}

export const readingsOf = (reader: Reader, examples: Example[], onProgress?: OnProgress): Promise<Answer<Reading>[]> =>
  answersOf(examples, ({ text, mentions }) => reader.read(text, mentions), onProgress);

/** The share of the answers that are right, NIL included. */
export function accuracyOf<Made>(answers: Answer<Made>[], rank: (made: Made) => Ranking): number {
  return (
    answers.filter(([made, gold]) => (winnerOf(rank(made))?.entity.id ?? null) === gold).length / (answers.length || 1)
  );
}

/** Their summed cross-entropy. A gold that is no candidate costs the same under any ranking. */
export function lossOf<Made>(answers: Answer<Made>[], rank: (made: Made) => Ranking): number {
  return answers.reduce((loss, [made, gold]) => {
    const { candidates, nil } = rank(made);
    const chance = gold === null ? nil : candidates.find(({ entity }) => entity.id === gold)?.score;
    return loss - Math.log(LEAST_CHANCE + (chance ?? 0));
  }, 0);
}

/** Of some settings, the one with most answers right, and among those the least loss. */
export function bestOf<Made, Setting>(
  settings: Setting[],
  answers: Answer<Made>[],
  rankerOf: (setting: Setting) => (made: Made) => Ranking,
): Setting {
  const tried = settings.map((setting) => {
    const rank = rankerOf(setting);
    return { setting, accuracy: accuracyOf(answers, rank), loss: lossOf(answers, rank) };
  });
  return tried.sort((a, b) => b.accuracy - a.accuracy || a.loss - b.loss)[0].setting;
}
