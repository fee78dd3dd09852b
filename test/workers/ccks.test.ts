import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { Redis } from "ioredis";
import { duel, duelFiles } from "../support/duel.ts";
import { fromLines, imported, sixhop } from "../support/fixtures.ts";
import { ownQueue } from "../support/queue.ts";

test("a run writes CCKS rows as link does, and one of queue format 2 goes on as it began", async () => {
  const files = duelFiles(duel({ groups: { train: 0, dev: 0, test: 1 } }));
  const kb = (await imported([files.kb], { threads: 1 })).directory;
  const { server, queue, start, output } = await ownQueue();
  const link = async () => (await sixhop(["link", files.test, "--kb", kb, "--profile", "prior"])).stdout;

  // Format 2 took these rows for documents with other fields, as `jsonl` does.
  await queue.submitFiles([files.test], { run: "old", profile: "prior", format: "jsonl" });
  const redis = new Redis(server.env.REDIS_URL);
  await redis.hset(`sixhop:run:${await redis.hget("sixhop:runs", "old")}:state`, "format", 2);
  redis.disconnect();

  start(["worker", "--kb", kb, "--threads", "1"]);
  await queue.submitFiles([files.test], { run: "old", profile: "prior", output });
  expect(fromLines(readFileSync(output, "utf8")).map(({ mentions }) => mentions.length > 0)).toContain(true);
  await queue.submitFiles([files.test], { profile: "prior", output });
  expect(readFileSync(output, "utf8")).toBe(await link());
});
