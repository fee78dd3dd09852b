import { expect, test } from "@jest/globals";
import { Evaluation } from "../../src/evaluation/evaluation.ts";

const TEXT = "😀abcdefgh";
const gold = (labels) => ({
  id: "d",
  text: TEXT,
  mentions: labels.map((entity, i) => ({ start: i + 2, end: i + 3, entity })),
});
const link = (start, entity, ...others) => ({
  start,
  end: start + 1,
  entity,
  score: entity === null ? 0.55 : 0.95,
  ranking: entity === null ? [] : [entity, ...others].map((id) => ({ entity: id })),
});

function evaluate(labels, mentions, wereFound) {
  const evaluation = new Evaluation();
  evaluation.add(gold(labels), { text: TEXT, mentions }, wereFound);
  return evaluation;
}

test("given mentions are scored by position, and one without a label is not counted", () => {
  const labels = ["A", "B", "C", "D", null, null, undefined];
  const evaluation = evaluate(
    labels,
    [link(2, "A"), link(3, "X", "B"), link(4, "X"), link(5, null), link(6, null), link(7, "X"), link(8, "X")],
    false,
  );
  expect(evaluation.scores()).toEqual({
    documents: 1,
    mentions: 6,
    linkedMentions: 4,
    accuracyLinked: 1 / 4,
    accuracyAll: 2 / 6,
    nilPrecision: 1 / 2,
    nilRecall: 1 / 2,
    candidateRecall: 2 / 4,
    // Four links at 0.95, of which one is right, and two NILs at 0.55, of which one is.
    calibrationError: expect.closeTo((2.8 + 0.1) / 6),
    precision: 1 / 4,
    recall: 1 / 4,
    f1: 1 / 4,
  });
  expect(evaluation.errors.map(({ start, text, kind }) => [start, text, kind].join())).toEqual([
    "2,b,wrong entity",
    "3,c,gold is no candidate",
    "4,d,gold is no candidate",
    "6,f,should be NIL",
  ]);
});

test("found mentions need the exact span and entity", () => {
  const evaluation = evaluate(["A", "B"], [link(2, "A"), { ...link(3, "B"), end: 5 }, link(7, "X")], true);
  expect(evaluation.scores()).toMatchObject({ precision: 1 / 3, recall: 1 / 2, f1: 0.4, nilRecall: null });
  expect(evaluation.errors.map(({ kind }) => kind)).toEqual(["not found", "not in gold", "not in gold"]);
});
