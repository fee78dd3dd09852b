import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "@jest/globals";
import { Redis } from "ioredis";
import { importFiles, update } from "../../importers/index.ts";
import { pack } from "../../src/index.ts";
import { push } from "../../src/neo4j.ts";
import { exampleLines, file, fromLines, kbOf, scratch, sixhop, toLines } from "../support/fixtures.ts";
import { newUrl, single } from "../support/neo4j.ts";
import { documentsOf, inputOf, ownQueue, until } from "../support/queue.ts";

const ENTITIES = exampleLines("en/entities.jsonl");
const read = (path) => readFileSync(path, "utf8");
const TROY = file("troy.jsonl", '{"text":"Troy"}\n');

/** Makes each linking process of a worker crash on one word, and hang on another. */
const POISON = file(
  "poison.cjs",
  `const emit = process.emit;
  process.emit = function (event, message) {
    if (event === "message" && String(message.entries).includes("CRASH")) process.kill(process.pid, "SIGKILL");
    while (event === "message" && String(message.entries).includes("HANG"));
    return emit.apply(this, arguments);
  };`,
);

test("a document that crashes or overruns fails alone, and a retry puts its result in its place", async () => {
  const { queue, start, run, output } = await ownQueue();
  const kb = await kbOf(ENTITIES);
  const documents = documentsOf(900);
  documents[100].text += " CRASH";
  documents[899].text += " HANG";
  const input = file("in.jsonl", toLines(documents));
  const expected = (await sixhop(["link", input, "--kb", kb])).stdout;
  const poisoned = start(["worker", "--kb", kb], { NODE_OPTIONS: `--require ${JSON.stringify(POISON)}` });
  const { status, stderr } = await run(["submit", input, "--run", "r", "--time-limit", "3", "-o", output]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('"sixhop retry r" tries 2 of them again')]);
  const failures = [
    { id: 100, error: expect.stringMatching(/in.jsonl:101: the linking process crashed/) },
    { id: 899, error: expect.stringMatching(/in.jsonl:900: it ran past the time limit of 3 s/) },
  ];
  expect(fromLines(read(output))).toEqual(fromLines(expected).with(100, failures[0]).with(899, failures[1]));
  expect((await queue.status("r")).failures).toEqual(expect.arrayContaining(failures));

  poisoned.child.kill();
  await poisoned.status();
  await run(["retry", "r"]);
  await run(["retry", "r"]);
  start(["worker", "--kb", kb]);
  expect((await run(["results", "r", "--wait", "-o", output])).status).toBe(0);
  expect(read(output)).toBe(expected);
  expect(await queue.status("r")).toMatchObject({ state: "done", failed: 0, heldBytes: 0 });
});

test("printing waits for a retry", async () => {
  const { start, run } = await ownQueue();
  const kb = await kbOf(ENTITIES);
  const poisoned = start(["worker", "--kb", kb], { NODE_OPTIONS: `--require ${JSON.stringify(POISON)}` });
  await run(["submit", "--run", "r", "--wait"], "Troy CRASH");
  poisoned.child.kill();
  await poisoned.status();
  await run(["retry", "r"]);
  const printing = start(["results", "r", "--wait"]);
  const printed = text(printing.child.stdout);
  await printing.says("no worker is running");
  start(["worker", "--kb", kb]);
  expect(fromLines(await printed)).toMatchObject([{ mentions: [{ entity: "Troy" }] }]);
});

test("SIGTERM lets the batch in hand finish, and the log is JSON", async () => {
  const { queue, start, run } = await ownQueue();
  const long = documentsOf(20_000)
    .map((document) => document.text)
    .join("\n");
  await run(["submit", file("long.txt", long), "--run", "long"]);
  const worker = start(["worker", "--kb", await kbOf(ENTITIES)]);
  await worker.says("joined a run");
  await until(async () => (await queue.workers())[0]?.runs.length === 1);
  worker.child.kill("SIGTERM");
  expect(await worker.status()).toBe(0);
  expect([(await queue.status("long")).state, await queue.workers()]).toEqual(["done", []]);
  await worker.says("stopped");
  expect(fromLines(worker.lines.join("\n")).map(({ msg }) => msg)).toContain("committed a batch");
});

test.each(["directory", "pack", "Neo4j URL"])("a worker on a %s takes up a new version between runs", async (kind) => {
  const { start, run } = await ownQueue();
  const directory = join(scratch(), "kb");
  const source = { directory, pack: join(scratch(), "kb.pack"), "Neo4j URL": newUrl() }[kind]!;
  const publish = async (id) => {
    await importFiles([file("e.jsonl", toLines([{ id, name: "Troy" }]))], directory, { encoder: "none" });
    if (kind === "pack") await pack(directory, source);
    if (kind === "Neo4j URL") await push(directory, { neo4j: source });
  };
  const entity = async () => JSON.parse((await run(["submit", TROY, "--wait"])).stdout).mentions[0].entity;
  await publish("first");
  start(["worker", "--kb", source]);
  expect(await entity()).toBe("first");
  await publish("second");
  expect(await entity()).toBe("second");
});

test("a worker moves to an update by itself, and lets the old version go", async () => {
  const { start, run } = await ownQueue();
  const kb = await kbOf(ENTITIES);
  await update([{ id: "Troy", forbid: ["Troy"] }], kb);
  await start(["worker", "--kb", kb]).says("ready");
  await update([{ id: "new", name: "Troy" }], kb);
  await until(() => readdirSync(join(kb, "bases")).length === 2);
  expect((await run(["submit", TROY, "--wait"])).stdout).toContain('"entity":"new"');
});

test("a run stays on its version while the KB moves on", async () => {
  const { queue, start, run, output } = await ownQueue();
  const [kb, input] = [await kbOf(ENTITIES), inputOf(12_000)];
  const expected = (await sixhop(["link", input, "--kb", kb, "--profile", "prior"])).stdout;
  const submitter = start(["submit", input, "--run", "old", "--kb", kb, "--profile", "prior", "--backlog", "1"]);
  await until(async () => (await queue.runs())[0]?.heldBytes > 2 ** 20);
  submitter.child.kill("SIGKILL");
  await start(["worker", "--kb", kb]).says("committed a batch");
  await importFiles([file("e.jsonl", toLines([{ id: "new", name: "Troy" }]))], kb, { encoder: "none" });
  expect((await run(["submit", TROY, "--wait"])).stdout).toContain('"entity":"new"');
  await run(["submit", input, "--run", "old", "--profile", "prior", "-o", output]);
  expect(read(output)).toBe(expected);
});

test("a worker leaves alone a run that it cannot do, and says why", async () => {
  const { server, queue, start, run } = await ownQueue();
  const [kb, other] = [await kbOf(ENTITIES), await kbOf([{ id: "x", name: "Troy" }])];
  await run(["submit", TROY, "--run", "unrecorded", "--record"]);
  await run(["submit", TROY, "--run", "newer"]);
  const redis = new Redis(server.env.REDIS_URL);
  await redis.hset(`sixhop:run:${await redis.hget("sixhop:runs", "newer")}:state`, "format", 4);
  redis.disconnect();
  const worker = start(["worker", "--kb", kb], { NEO4J_URI: "" });
  const submitter = start(["submit", TROY, "--run", "other", "--kb", other, "--wait"]);
  await submitter.says("no worker can take it: it needs KB version");
  await worker.says("has queue format 4");
  expect((await queue.status("unrecorded")).hindrance).toContain("set NEO4J_URI");
  expect((await queue.runs()).map(({ done }) => done)).toEqual([0, 0, 0]);

  start(["worker", "--kb", other], { NEO4J_URI: "" });
  expect(await submitter.status()).toBe(0);
  expect((await run(["submit", TROY])).stderr).toContain("the workers have different KBs");
});

test("a passing fault fails no document, and a recorded run needs no collector", async () => {
  const { queue, start } = await ownQueue();
  const [kb, neo4j] = [await kbOf(ENTITIES), newUrl()];
  start(["worker", "--kb", kb, "--neo4j", neo4j]);
  const submitter = start(["submit", inputOf(8000), "--run", "r", "--record", "--explain", "--backlog", "1", "--wait"]);
  await submitter.says("there is no KB at");
  await push(kb, { neo4j });
  expect(await submitter.status()).toBe(0);
  expect(await queue.status("r")).toMatchObject({ done: 8000, failed: 0, unrecorded: 0 });
  expect(await single(neo4j, "MATCH (d:SixhopDocument {kb: $kb, run: 'r'}) RETURN count(d)")).toBe(8000n);
});
