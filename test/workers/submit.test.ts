import { randomBytes } from "node:crypto";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { Redis } from "ioredis";
import { pino } from "pino";
import { freePort } from "../../scripts/services/server-process.ts";
import { Linker } from "../../src/index.ts";
import { QueueWorker } from "../../workers/index.ts";
import { SeenIds } from "../../workers/seen-ids.ts";
import { exampleLines, file, fromLines, kbOf, scratch, sixhop, toLines } from "../support/fixtures.ts";
import { documentsOf, inputOf, ownQueue, until } from "../support/queue.ts";

let kb;
beforeAll(async () => {
  kb = await kbOf(exampleLines("en/entities.jsonl"));
});

const read = (path) => readFileSync(path, "utf8");
const linked = async (...args) => (await sixhop(["link", ...args, "--kb", kb])).stdout;

test("a run gives link's output, from a file or a pipe, and an unnamed one then leaves nothing in Redis", async () => {
  const { server, start, run, output } = await ownQueue();
  start(["worker", "--kb", kb]);
  const input = inputOf(1500);
  expect((await run(["submit", input, "--explain", "--wait", "-o", output])).status).toBe(0);
  expect(read(output)).toBe(await linked(input, "--explain"));
  expect((await run(["submit", "--wait", "--profile", "prior"], read(input))).stdout).toBe(
    await linked(input, "--profile", "prior"),
  );
  const redis = new Redis(server.env.REDIS_URL);
  const lasting = async (key) => ((await redis.ttl(key)) === -1 ? key : []);
  expect((await Promise.all((await redis.keys("*")).map(lasting))).flat()).toEqual(["sixhop:workers"]);
  redis.disconnect();
});

test("submitting again adds only what is missing, and other input or options are refused", async () => {
  const { queue, start, run, output } = await ownQueue();
  const input = inputOf(700);
  const submit = (...args) => run(["submit", ...args, "--run", "news"]);
  expect((await submit(input)).stderr).toContain("no worker is running");
  const worker = start(["worker", "--kb", kb]);
  await submit(input, "-o", output);
  appendFileSync(input, toLines(documentsOf(1000).slice(700)));
  await submit(input, "-o", output);
  await submit(input, "-o", output);
  expect(read(output)).toBe(await linked(input));
  expect(fromLines(worker.lines.join("\n")).reduce((sum, { documents = 0 }) => sum + documents, 0)).toBe(1000);

  const edited = file("edited.jsonl", read(input).replace('{"id":300,"text":"', '{"id":300,"text":"!'));
  expect((await submit(edited)).stderr).toMatch(/differs from that of the run news, between .*edited.jsonl:2\d\d and /);
  expect((await submit(inputOf(700))).stderr).toContain("differs from that of the run news, at its end");
  expect((await submit(input, "--top-k", "2")).stderr).toContain("has other options");
  expect((await submit(input, "--kb", await kbOf([{ id: "x", name: "X" }]))).stderr).toContain("is on KB version");
  expect((await submit(input, "-o", input)).stderr).toContain("would overwrite this input");
  expect(await queue.status("news")).toMatchObject({ state: "done", submitted: 1000, collected: 1000, heldBytes: 0 });
});

test("malformed lines and repeated ids are reported at submit by line, and keep their places", async () => {
  const { queue, start, run } = await ownQueue();
  const pinned = '{"id":"p","text":"x","mentions":[{"start":0,"end":1,"pin":"?"}]}';
  const input = file(
    "in.jsonl",
    `\ufeff{"id":7,"text":"Troy"}\r\n{oops\r\n\r\n{"id":"7","text":"Petra"}\r\n${pinned}\r\n{"text":"Troy"}`,
  );
  const { status, stderr } = await run(["submit", input, "--run", "bad"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/in.jsonl:2: expected one JSON object.*\n.*in.jsonl:4: an earlier document has the id "7"\n/);
  start(["worker", "--kb", kb]);
  const results = fromLines((await run(["results", "bad", "--wait"])).stdout);
  expect(results.map(({ error = "" }) => /in.jsonl:\d/.exec(error)?.[0])).toEqual([
    undefined,
    "in.jsonl:2",
    "in.jsonl:4",
    "in.jsonl:5",
    undefined,
  ]);
  expect(await queue.status("bad")).toMatchObject({ failed: 3, retryable: 0, failures: results.slice(1, 4) });
});

test("uncollected results hold the submitter back, which says so, until results takes them", async () => {
  const { queue, start, run, output } = await ownQueue();
  // Results are compressed in Redis, and these notes cannot be.
  const input = file(
    "in.jsonl",
    toLines(documentsOf(5000).map((document) => ({ ...document, note: randomBytes(300).toString("hex") }))),
  );
  const submitter = start(["submit", input, "--run", "big", "--profile", "prior", "--top-k", "3", "--backlog", "1"]);
  await submitter.says("no worker is running");
  start(["worker", "--kb", kb]);
  await until(async () => (await queue.status("big")).done > 0);
  await submitter.says("uncollected results hold its submitter back");
  expect((await queue.status("big")).heldBytes).toBeLessThan(1.5 * 2 ** 20);
  expect((await run(["results", "big", "-o", output])).stderr).toContain("these are not all the results");

  appendFileSync(output, '{"id":"half a line that a killed collector wrote');
  const other = await run(["results", "big", "-o", file("other.jsonl", "\n".repeat(30_000))]);
  expect(other.stderr).toContain(`which went to ${output}`);
  expect((await run(["results", "big"])).stderr).toContain("have left Redis");
  expect([(await run(["results", "big", "--wait", "-o", output])).status, await submitter.status()]).toEqual([0, 0]);
  expect(read(output)).toBe(await linked(input, "--profile", "prior", "--top-k", "3"));
});

test.each(["a file", "standard output"])("a run that Redis loses whole is submitted again, for %s", async (target) => {
  const { server, folder, queue, start, run, output } = await ownQueue();
  start(["worker", "--kb", kb, "--threads", "1"]);
  const input = inputOf(12_000);
  const submitted = run(["submit", input, "--run", "r", "--backlog", "1", "-o", target === "a file" ? output : "-"]);
  await until(async () => (await queue.runs())[0]?.done > 1000);
  await server.stop("SIGKILL");
  rmSync(join(folder, "appendonlydir"), { recursive: true });
  await server.start();
  const { status, stdout, stderr } = await submitted;
  expect([status, stderr]).toEqual([0, expect.stringContaining("Redis has lost the run; submitting again")]);
  expect(target === "a file" ? read(output) : stdout).toBe(await linked(input));
});

test("a submitter keeps its output, does not end another's input, and notices a deleted file", async () => {
  const { queue, start, run, output } = await ownQueue();
  const first = start(["submit", inputOf(10), "--run", "r", "-o", output]);
  await first.says("no worker is running");
  expect((await run(["results", "r", "-o", output])).stderr).toContain("is collecting it into");
  const second = start(["submit", "--run", "r"]);
  second.child.stdin.write(toLines(documentsOf(1000)));
  start(["worker", "--kb", kb]);
  await until(async () => (await queue.status("r")).collected > 700);
  expect((await queue.status("r")).state).toBe("submitting");
  rmSync(output);
  second.child.stdin.end();
  await first.says("it was deleted during the run");
});

test("a Redis that is full says so, and its runs can still be collected and removed", async () => {
  const { server, queue, start, run, output } = await ownQueue();
  const worker = start(["worker", "--kb", kb]);
  await queue.submit(documentsOf(500), { run: "done", wait: true });
  worker.child.kill();
  await worker.status();
  await queue.submit(documentsOf(20_000), { run: "waiting" });
  const redis = new Redis(server.env.REDIS_URL);
  await redis.config("SET", "maxmemory", "3mb");
  redis.disconnect();
  expect((await run(["submit", inputOf(1)])).stderr).toContain("is short of memory");
  expect((await run(["results", "done", "-o", output])).status).toBe(0);
  expect((await run(["remove", "waiting"])).status).toBe(0);
});

test("jobs that are lost are noticed", async () => {
  const { server, start, output } = await ownQueue();
  const submitter = start(["submit", inputOf(500), "-o", output]);
  await submitter.says("no worker is running");
  const redis = new Redis(server.env.REDIS_URL);
  await redis.del(await redis.keys("sixhop:jobs:*"));
  redis.disconnect();
  await submitter.says("lost some jobs");
  start(["worker", "--kb", kb]);
  expect([await submitter.status(), fromLines(read(output)).length]).toEqual([0, 500]);
});

test.each([
  ["cancel", "was cancelled", ["cancelled"]],
  ["remove", "was removed", []],
])("%s stops a run and its submitter", async (command, message, states) => {
  const { queue, start, run, output } = await ownQueue();
  writeFileSync(output, "earlier");
  const submitter = start(["submit", inputOf(500), "--run", "r", "-o", output]);
  await until(async () => (await queue.runs())[0]?.state === "running");
  await run([command, "r"]);
  await submitter.says(message);
  expect([await submitter.status(), read(output)]).toEqual([1, "earlier"]);
  expect((await queue.runs()).map(({ state }) => state)).toEqual(states);
});

test("a Redis that is absent, refuses or evicts gets one clear line", async () => {
  const { server } = await ownQueue();
  const { REDIS_URL } = server.env;
  const redis = new Redis(REDIS_URL);
  await redis.config("SET", "maxmemory-policy", "allkeys-lru");
  redis.disconnect();
  for (const [url, message] of [
    ["", "set REDIS_URL"],
    ["http://:hunter2@127.0.0.1", "expected as REDIS_URL"],
    [`redis://:hunter2@127.0.0.1:${await freePort()}`, "ECONNREFUSED"],
    [REDIS_URL.replace(/:\w+@/, ":hunter2@"), "WRONGPASS"],
    [`${REDIS_URL}/99`, "DB index is out of range"],
    [REDIS_URL, "set maxmemory-policy noeviction"],
  ]) {
    for (const args of [
      ["submit", inputOf(1)],
      ["worker", "--kb", kb],
    ]) {
      const { status, stderr } = await sixhop(args, { env: { REDIS_URL: url } });
      expect([status, stderr]).toEqual([1, expect.stringMatching(/^sixhop: ((?!hunter2).)*\n$/)]);
      expect(stderr).toContain(message);
    }
  }
});

test("the library submits, works and collects, with offsets as string indexes", async () => {
  const { server, queue } = await ownQueue();
  const worker = await QueueWorker.start(kb, {
    redis: server.env.REDIS_URL,
    threads: 1,
    log: pino({ level: "silent" }),
  });
  const documents = ["Troy", { id: 2n ** 60n, text: "😀 Petra", mentions: [{ start: 3, end: 8, note: 1 }] }];
  const { run } = await queue.submit(documents, { wait: true, topK: 2 }).finally(() => worker.stop());
  const linker = await Linker.open(kb);
  const results: unknown[] = [];
  for await (const result of queue.results(run)) results.push(result);
  expect(results).toEqual(await Promise.all(documents.map((document) => linker.link(document, { topK: 2 }))));
  await linker.close();
  await expect(queue.submit([], { ouput: join(scratch(), "x") } as never)).rejects.toThrow('Unrecognized key: "ouput"');
  await expect(queue.status("absent")).rejects.toThrow('there is no run "absent"');
});

test("seen ids are a set", async () => {
  const [seen, set] = [new SeenIds(), new Set()];
  const ids = await fc.sample(fc.integer({ min: 0, max: 30_000 }).map(String), { numRuns: 50_000 });
  expect(ids.map((id) => seen.add(id))).toEqual(ids.map((id) => set.size < set.add(id).size));
});
