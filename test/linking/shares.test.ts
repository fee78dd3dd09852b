import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { addContributions } from "../../models/contributions.ts";
import { Forest, LEAVES, MISSING } from "../../models/forest.ts";
import { Linker } from "../../src/index.ts";
import { shippedPath } from "../../src/linking/learned/weights.ts";
import { combined } from "../../src/linking/cross/close-calls.ts";
import { documentRow } from "../../src/neo4j/document-row.ts";
import { exampleLines, kbOf } from "../support/fixtures.ts";

const CONCERT = "Mercury sang with Queen at Wembley.";
const documents = exampleLines("en/documents.jsonl");
const sum = (contributions) => Object.values<number>(contributions).reduce((total, value) => total + value, 0);

let linker: Linker;
beforeAll(async () => {
  const kb = await kbOf(exampleLines("en/entities.jsonl"), { encoder: "sentence-transformers/all-MiniLM-L6-v2" });
  linker = await Linker.open(kb, { threads: 1 });
});
afterAll(() => linker.close());

test("a split is credited with what it changes, and a missing value with nothing", () => {
  // Column 0 above 0 gives 8. Else column 1 above 0 gives 4, and anything else 0.
  const forest = new Forest(1);
  forest.thresholds.fill(Infinity).set([0, 0], 1);
  forest.columns[2] = 1;
  [forest.leaves[LEAVES / 4], forest.leaves[LEAVES / 2]] = [4, 8];
  const split = (...row: number[]) => {
    const credits = new Float64Array(2);
    return [addContributions(forest, Float32Array.from(row), credits), ...credits];
  };
  expect(split(1, 1)).toEqual([5, 3, 0]);
  expect(split(0, 1)).toEqual([5, -3, 2]);
  expect(split(0, MISSING)).toEqual([4, -4, 0]);
});

test.each(["fast", "balanced"] as const)(
  "%s: contributions sum to the log-odds against NIL, before tempering",
  async (profile) => {
    const groups = new Set<string>();
    const { temperature } = JSON.parse(readFileSync(shippedPath(), "utf8"));
    for (const { text, mentions } of documents) {
      for (const { start, end, entity } of mentions.filter((mention) => mention.entity)) {
        // With one given candidate, NIL has exactly the rest. A wrong one is in doubt, and so meets the later stages.
        for (const id of [entity, "Paris_Texas"]) {
          const document = { text, mentions: [{ start, end, candidates: [id] }] };
          const [{ score, contributions }] = (await linker.link(document, { profile, explain: true })).mentions[0]
            .ranking!;
          expect(1 / (1 + Math.exp(-sum(contributions) / temperature))).toBeCloseTo(score, 3);
          for (const group of Object.keys(contributions!)) groups.add(group);
        }
      }
    }
    expect([...groups]).toEqual(expect.arrayContaining(["bias", "priors", "name match", "sparse context"]));
    expect(groups.has("dense context")).toBe(profile === "balanced");
  },
);

test("they show why a rarer sense won", async () => {
  const { ranking } = (await linker.link(CONCERT, { profile: "fast", explain: true })).mentions[0];
  const [singer, element] = ["Freddie_Mercury", "Mercury_element"].map(
    (id) => ranking!.find(({ entity }) => entity === id)!.contributions!,
  );
  expect(singer.priors).toBeLessThan(element.priors);
  expect(singer.paths).toBeGreaterThan(element.paths);
});

test("the profiles that learn nothing give the terms of their own sums", async () => {
  const best = async (profile) => (await linker.link(CONCERT, { profile, explain: true })).mentions[0].ranking![0];
  const [bsaed, prior] = [await best("bsaed"), await best("prior")];
  expect(bsaed.contributions).toEqual({
    "Importance Rank": bsaed.signals!.importance,
    context: bsaed.signals!.context,
  });
  expect(prior.contributions).toEqual({ priors: prior.score });
});

test("a cross-encoder is credited with its change of the log-odds", () => {
  const contributions = () => ({ priors: Math.log(0.6 / 0.4) });
  const ranking = { candidates: [{ entity: {} as never, score: 0.6, signals: {}, contributions }], nil: 0.4 };
  const { candidates, nil } = combined(ranking, [2], { belief: 0.5, match: 1, bias: -1 });
  expect(Object.keys(candidates[0].contributions!())).toEqual(["priors", "cross-encoder"]);
  expect(sum(candidates[0].contributions!())).toBeCloseTo(Math.log(candidates[0].score / nil!));
});

test("a pin has none, nor has a ranking without explain, nor a node in Neo4j", async () => {
  const pinned = { text: CONCERT, mentions: [{ start: 0, end: 7, pin: "Mercury_planet" }] };
  for (const linked of [await linker.link(pinned, { explain: true }), await linker.link(CONCERT, { topK: 2 })])
    expect(Object.keys(linked.mentions[0].ranking![0])).not.toContain("contributions");
  const { candidates } = documentRow(await linker.link(CONCERT, { explain: true }), "graph");
  const values = candidates.flatMap(({ properties }) => Object.values(properties));
  expect(new Set(values.map((value) => typeof value))).toEqual(new Set(["string", "number"]));
});
