// Fits mff's fusion without one signal, and prints its accuracy on each list of documents but the first.
// It is a process of its own, as arithmetic takes twenty times as long under jest.
import { json } from "node:stream/consumers";
import { mffReadings } from "../../dist/bench/cross-papers.js";
import { mffRanker } from "../../dist/src/linking/cross/mff.js";
import { accuracyOf } from "../../dist/src/training/cross/answers.js";
import { fitMff } from "../../dist/src/training/cross/calibration.js";

const [dev, ...tests] = await mffReadings(process.argv[2], await json(process.stdin));
// The match may learn types too, in time. So here it only tells NIL from the entities.
for (const [{ options }] of [dev, ...tests].flat()) {
  const best = options.find(({ option }) => option)?.signals.match;
  for (const { option, signals } of options) if (option) signals.match = best;
  options.sort((a, b) => (a.option?.id ?? "").localeCompare(b.option?.id ?? ""));
}
for (const signal of ["type", "cooccurrence"]) {
  const rank = mffRanker(fitMff(dev, 1, [signal]));
  console.log(JSON.stringify(tests.map((answers) => accuracyOf(answers, rank))));
}
