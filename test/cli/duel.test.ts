import { expect, test } from "@jest/globals";
import { duel, duelFiles, shareRight } from "../support/duel.ts";
import { fromLines, imported, sixhop } from "../support/fixtures.ts";

const kbOf = async (files) => (await imported([files.kb], { threads: 1 })).directory;

async function run(command, kb, ...args) {
  const { stdout, stderr, status } = await sixhop([command, ...args, "--kb", kb, "--profile", "fast"]);
  expect([status, status && stderr]).toEqual([0, 0]);
  return fromLines(stdout);
}

test("DuEL's files go through import, train, link and eval as they are", async () => {
  const corpus = duel();
  const files = duelFiles(corpus);
  const kb = await kbOf(files);
  await run("train", kb, files.train, "--dev", files.dev);
  const answers = await run("link", kb, files.test, "--threads", "1");
  const kb_id = expect.stringMatching(/^(\d+|NIL_[A-Z][A-Za-z&]+)$/);
  expect(answers).toEqual(
    corpus.test.map((row) => ({ ...row, mention_data: row.mention_data.map((mention) => ({ ...mention, kb_id })) })),
  );
  for (const kind of ["type", "cooccurrence", "hyperlink"])
    expect(shareRight(corpus, answers, corpus.cases[kind])).toBeGreaterThan(0.8);

  const [{ ccks }] = await run("eval", kb, files.gold, "--threads", "1");
  const [given, golds] = [answers, corpus.gold].map((rows) => rows.flatMap((row) => row.mention_data));
  expect(ccks.f1).toBeCloseTo(golds.filter((gold, i) => gold.kb_id === given[i].kb_id).length / golds.length);
});

test("untrained, a link from an attribute decides between namesakes, and nothing else does", async () => {
  const shares = [];
  for (const hasLinks of [true, false]) {
    const corpus = duel({ hasLinks });
    const files = duelFiles(corpus);
    const answers = await run("link", await kbOf(files), files.test, "--threads", "1");
    shares.push(shareRight(corpus, answers, corpus.cases.hyperlink));
  }
  expect(shares[0]).toBeGreaterThan(0.8);
  expect(shares[1]).toBeLessThanOrEqual(0.5);
});
