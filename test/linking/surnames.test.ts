import { expect, test } from "@jest/globals";
import { followOwners } from "../../src/linking/learned/surnames.ts";
import { winnerOf } from "../../src/linking/ranking.ts";

/** What becomes of a surname that is NIL, after a full name that is sure. */
function followed(description: string, score: number) {
  const entity = { number: 1, types: [], description };
  const full = { name: { key: "rick perry", reworded: "rick perry", bare: "rick perry" } };
  const short = { name: { key: "perry", reworded: "perry", bare: "perry", full: full.name } };
  const rankings = new Map([
    [full, { candidates: [{ entity, score: 0.9, signals: {} }], nil: 0.1 }],
    [short, { candidates: [{ entity, score, signals: {} }], nil: 1 - score }],
  ]);
  followOwners([full, short], rankings);
  return rankings.get(short)!;
}

test("a surname is as sure as its owner, and the scores still sum to 1", () => {
  const ranking = followed("Rick Perry (born 1950) is a politician.", 0.2);
  expect(winnerOf(ranking)?.score).toBe(0.9);
  expect(ranking.nil).toBeCloseTo(0.1);
});

test("a more famous bearer of the surname wins only where the text names him too", () => {
  const [lovie, alex] = [1, 2].map((number) => ({ number, types: ["/person"], description: "" }));
  const sure = (entity) => ({ candidates: [{ entity, score: 0.9, signals: {} }], nil: 0.1 });
  const [full, other] = ["lovie smith", "alex smith"].map((key) => ({ name: { key, reworded: key, bare: key } }));
  const short = { name: { key: "smith", reworded: "smith", bare: "smith", full: full.name } };
  const winnerAmong = (spans) => {
    const doubted = [
      { entity: alex, score: 0.6, signals: {} },
      { entity: lovie, score: 0.2, signals: {} },
    ];
    const rankings = new Map([
      [full, sure(lovie)],
      [other, sure(alex)],
      [short, { candidates: doubted, nil: 0.2 }],
    ]);
    followOwners(spans, rankings);
    return winnerOf(rankings.get(short)!)?.entity;
  };
  expect(winnerAmong([full, short])).toBe(lovie);
  expect(winnerAmong([other, full, short])).toBe(alex);
});

test("it stays NIL if the full name is no person's, or the context rules the owner out", () => {
  expect(winnerOf(followed("Rick Perry is a shop.", 0.2))).toBeUndefined();
  expect(winnerOf(followed("Rick Perry (born 1950) is a politician.", 0.001))).toBeUndefined();
});
