import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { tempered, winnerOf } from "../../src/linking/ranking.ts";

test("a temperature keeps the winner and the sum of the scores, and makes no answer surer", async () => {
  await fc.assert(
    fc.property(fc.uniqueArray(fc.integer({ min: 1, max: 9999 }), { minLength: 2, maxLength: 5 }), (counts) => {
      const total = counts.reduce((sum, count) => sum + count ** 3, 0);
      const [nil, ...scores] = counts.map((count) => count ** 3 / total);
      const candidates = scores.sort((a, b) => b - a).map((score, entity) => ({ entity, score, signals: {} }));
      const after = tempered({ candidates, nil }, 1.25);
      expect(winnerOf(after)?.entity).toBe(winnerOf({ candidates, nil })?.entity);
      expect(after.candidates.reduce((sum, { score }) => sum + score, after.nil)).toBeCloseTo(1, 6);
      expect(Math.max(after.nil, after.candidates[0].score)).toBeLessThanOrEqual(Math.max(nil, scores[0]));
    }),
  );
});
