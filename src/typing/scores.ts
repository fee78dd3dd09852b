/** The measures of Ling and Weld 2012, from 0 to 1. */
export interface TypingScores {
  mentions: number;
  /** The share of mentions whose types are exactly the gold ones. */
  strictAccuracy: number;
  /** Of the precision and the recall averaged over mentions. */
  macroF1: number;
  /** Of the precision and the recall over all types of all mentions. */
  microF1: number;
}

const f1 = (precision: number, recall: number): number => (2 * precision * recall) / (precision + recall) || 0;

export class TypingEvaluation {
  readonly #sums = { mentions: 0, exact: 0, precision: 0, recall: 0, right: 0, predicted: 0, gold: 0 };

  /** Neither list is empty, or holds a type twice. */
  add(gold: string[], predicted: string[]): void {
    const right = predicted.filter((type) => gold.includes(type)).length;
    const sums = this.#sums;
    sums.mentions++;
    sums.exact += Number(right === gold.length && right === predicted.length);
    sums.precision += right / predicted.length;
    sums.recall += right / gold.length;
    sums.right += right;
    sums.predicted += predicted.length;
    sums.gold += gold.length;
  }

  scores(): TypingScores {
    const { mentions, exact, precision, recall, right, predicted, gold } = this.#sums;
    return {
      mentions,
      strictAccuracy: exact / mentions,
      macroF1: f1(precision / mentions, recall / mentions),
      microF1: f1(right / predicted, right / gold),
    };
  }
}
