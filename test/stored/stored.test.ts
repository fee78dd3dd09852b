import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { Redis } from "ioredis";
import { update } from "../../importers/index.ts";
import { locateKb } from "../../src/sources/source.ts";
import { contents, file, fromLines, scratch, senses, sixhop, stored } from "../support/fixtures.ts";
import { ownQueue } from "../support/queue.ts";

const linesOf = (path) => fromLines(readFileSync(path, "utf8"));

/** The answer for each stored document, with a cache in which the stored encoder counts as downloaded. */
async function answers(...args) {
  const cache = scratch();
  cpSync(stored("encoder"), dirname(file("models/stored/encoder/downloaded", "", cache)), { recursive: true });
  const { stdout } = await sixhop([...args, stored("documents.jsonl")], { env: { SIXHOP_CACHE: cache } });
  return fromLines(stdout).flatMap(({ mentions }) => mentions);
}

test("a KB of format 2 has its update, and takes another", async () => {
  const kb = scratch();
  cpSync(await locateKb(stored("kb-2.pack")), kb, { recursive: true });
  expect(await senses(kb, "team atlas")).toEqual({ team: 0 });
  expect((await update([{ id: "db", name: "Mongo" }], kb)).manifest.updates).toBe(2);
  expect(Object.fromEntries(await contents(kb))).toMatchObject({
    db: { name: "Mongo", description: "A database.", types: ["/product"] },
    team: { name: "Atlas", links: ["db"] },
  });
});

test.each([
  [1, [0.9702, 0.9694, 0.9913]],
  [2, [0.9791, 0.9684, 0.9549]],
  [3, [0.9729, 0.9729, 0.9931]],
])("weights of format %i give the scores that they gave", async (format, scores) => {
  expect(await answers("link", "--kb", stored(`weights-${format}.pack`))).toMatchObject(
    ["db", "team", null].map((entity, i) => ({ entity, score: scores[i] })),
  );
});

test("a fine-tuned model of format 1 links, and types a NIL", async () => {
  expect(await answers("link", "--kb", stored("tuned-1.pack"), "--profile", "mff")).toMatchObject([
    { entity: "db" },
    { entity: "team" },
    { entity: null, types: ["/person"] },
  ]);
});

test("a typing model of format 1 types", async () => {
  const model = dirname(file("typing.json", gunzipSync(readFileSync(stored("typing-1.json.gz")))));
  const mentions = await answers("types", "tag", "--model", model);
  expect(mentions.map(({ types }) => types)).toEqual([["/product"], ["/organization"], ["/person"]]);
});

test.each([1, 2, 3])("a run of queue format %i is finished, collected and known again", async (format) => {
  const { server, queue, start, run } = await ownQueue();
  const redis = new Redis(server.env.REDIS_URL);
  for (const [command, ...args] of linesOf(stored(`queue-${format}.jsonl`))) await redis.call(command, ...args);
  redis.disconnect();
  start(["worker", "--kb", stored("kb-1.pack"), "--threads", "1"]);

  const output = join(scratch(), "out.jsonl");
  await run(["results", "stored", "--wait", "-o", output]);
  const results = linesOf(output);
  expect(results).toMatchObject([
    { id: "a", mentions: [{ start: 2, end: 8, entity: "Q90" }, { entity: "Q142" }] },
    { text_id: "b", mentions: [{ entity: "Q142" }] },
    { id: "c", error: "queued.jsonl:3: text: expected string, received number" },
  ]);
  expect("mention_data" in results[1]).toBe(format >= 3);
  const again = await queue.submitFiles([stored("queued.jsonl")], { run: "stored", profile: "bsaed" });
  expect(again).toMatchObject({ state: "done", submitted: 3, collected: 3, failed: 1 });
});
