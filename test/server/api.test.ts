import { randomBytes } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { beforeAll, expect, test } from "@jest/globals";
import { Redis } from "ioredis";
import { chromium } from "playwright-core";
import { update } from "../../importers/index.ts";
import { example, exampleLines, fromLines, imported, sixhop, toLines } from "../support/fixtures.ts";
import { documentsOf, ownQueue, until } from "../support/queue.ts";
import { served } from "../support/server.ts";

const LINES = { "content-type": "application/x-ndjson" };
let kb, url, call;

beforeAll(async () => {
  kb = (await imported([example("en/entities.jsonl")], { encoder: undefined })).directory;
  ({ url, call } = await served(kb));
});

test("one document, an array and JSON Lines give what link gives, with its options", async () => {
  const documents = [...exampleLines("en/documents.jsonl"), ...documentsOf(10), { text: "" }];
  const cases = [
    ["", []],
    ["?explain&topK=2&detect=true", ["--explain", "--top-k", "2", "--detect"]],
    [
      "?profile=bsaed&minScore=0.9&types=/person,/substance",
      "--profile bsaed --min-score 0.9 --types /person,/substance".split(" "),
    ],
  ] as const;
  for (const [query, flags] of cases) {
    const { stdout } = await sixhop(["link", "--kb", kb, ...flags], { input: toLines(documents) });
    const path = `/api/link${query}`;
    const singles = await Promise.all(documents.map(async (json) => (await call(path, { json })).body));
    expect(singles).toEqual(fromLines(stdout));
    expect((await call(path, { json: documents })).body).toEqual(singles);
    const saved = `\ufeff${toLines(documents).replaceAll("\n", "\r\n\r\n")}`;
    expect((await call(path, { body: saved, headers: LINES })).body).toBe(stdout);
  }
});

test("a user's own fields come back as they were sent", async () => {
  const body = '{"id":12345678901234567891,"constructor":{"a":[1]},"text":"","mentions":[]}\n';
  expect((await call("/api/link", { body, headers: LINES })).body).toBe(body);
});

test("a refusal is JSON that names the field, and a batch's bad document fails alone", async () => {
  const pinned = { text: "Paris", mentions: [{ start: 0, end: 5, pin: "nobody" }] };
  const asJson = { "content-type": "application/json" };
  const refusals = [
    ["/api/link", { json: {} }, 400, "text"],
    ["/api/link", { json: { text: "Paris", mentions: [{ start: 0, end: 9 }] } }, 400, "mentions[0]"],
    ["/api/link", { json: pinned }, 400, "pin"],
    ["/api/link?topK=0", { json: { text: "" } }, 400, "topK"],
    ["/api/link?minScore=", { json: { text: "" } }, 400, "minScore"],
    ["/api/link?top_k=1", { json: { text: "" } }, 400, "top_k"],
    ["/api/link?explain=maybe", { json: { text: "" } }, 400, "explain"],
    ["/api/link", { body: "{", headers: asJson }, 400, "body"],
    ["/api/link", { body: Buffer.from('{"text":"\xe9"}', "latin1"), headers: asJson }, 400, "body"],
    ["/api/link", { form: { text: "Paris" } }, 415, "body"],
    ["/api/link", { json: 5 }, 400, "body"],
    ["/api/link", { json: {}, headers: { "content-encoding": "gzip" } }, 415, "Content-Encoding"],
    ["/api/link?profile=mff", { json: ["Paris"] }, 400, "profile"],
    ["/api/link?explain", { json: ["a".repeat(1e6), "b"] }, 413, "explain"],
    ["/api/runs?run=..", { json: ["Paris"] }, 400, "run"],
    ["/api/entity?id=nobody", {}, 404, "id"],
    ["/api/path?from=Paris&to=nobody", {}, 404, "to"],
    ["/api/search?q=a&limit=1000", {}, 400, "limit"],
    ["/api/runs", {}, 501, undefined],
    ["/nowhere", {}, 404, undefined],
  ] as const;
  for (const [path, request, status, field] of refusals) {
    const reply = await call(path, request);
    expect([path, reply.status, reply.body]).toEqual([path, status, { error: expect.any(String), field }]);
  }
  expect((await call("/api/link", { json: [{ id: 1, ...pinned }, null, "Dallas"] })).body).toMatchObject([
    { id: 1, error: expect.stringMatching(/^document 1: .*nobody/) },
    { error: expect.stringMatching(/^document 2: /) },
    { mentions: [{ entity: "Dallas" }] },
  ]);
  expect(fromLines((await call("/api/link", { body: '\n{\n"Dallas"', headers: LINES })).body)).toMatchObject([
    { error: expect.stringContaining("line 2: malformed JSON") },
    { mentions: [{ entity: "Dallas" }] },
  ]);
});

test("a reply that is sent in pieces is the same JSON", async () => {
  const json = { id: 1, text: "😀 Paris, Dallas. ".repeat(600), padding: Array(600).fill("é".repeat(8000)) };
  const { stdout } = await sixhop(["link", "--kb", kb, "--profile", "prior"], { input: toLines([json]) });
  expect((await call("/api/link?profile=prior", { body: toLines([json]), headers: LINES })).body).toBe(stdout);
});

test("entities are looked up, searched and joined by paths as the commands do", async () => {
  const command = async (...args) => fromLines((await sixhop([...args, "--kb", kb])).stdout);
  const found = async (q) => (await call(`/api/search?q=${q}`)).body.entities.map(({ id }) => id);
  expect((await call("/api/lookup?name=paris")).body.entities).toEqual(await command("lookup", "paris"));
  expect([(await call("/api/path?from=Dallas&to=Texas")).body]).toEqual(await command("path", "Dallas", "Texas"));
  expect((await call("/api/entity?id=Paris_Texas")).body).toMatchObject({ name: "Paris, Texas" });
  expect((await call("/api/info")).body).toMatchObject({ language: "en", counts: { entities: 36 } });
  expect(await found("FREDD")).toEqual(["Freddie_Mercury"]);
  expect(await found("Achiles")).toEqual(["Achilles"]);
  expect((await found("Paris"))[0]).toBe("Paris");
  expect([await found(""), await found("%20"), await found("zzz")]).toEqual([[], [], []]);
});

test("metrics count the documents and requests, and hold no user's text", async () => {
  const count = async () => Number(/^sixhop_documents_total (\d+)/m.exec((await call("/metrics")).body)![1]);
  const before = await count();
  await call("/api/link", { json: ["Paris", "Dallas"] });
  await call("/secret");
  expect(await count()).toBe(before + 2);
  const { body } = await call("/metrics");
  expect(body).toContain('sixhop_request_duration_seconds_count{route="/api/link",status="200"}');
  expect(body).toContain("sixhop_backlog_bytes 0\n");
  expect(body).not.toContain("secret");
});

test("the docs page lists the routes and runs its example, with no outside asset", async () => {
  const browser = await chromium.launch({ executablePath: process.env.SIXHOP_TEST_CHROMIUM });
  try {
    const page = await browser.newPage();
    const outside: string[] = [];
    await page.route(
      ({ origin }) => origin !== url,
      (route) => {
        outside.push(route.request().url());
        return route.abort();
      },
    );
    await page.goto(`${url}/docs`);
    await page.getByText("Link a document, or a batch").click();
    await page.getByRole("button", { name: "Try it out" }).click();
    await page.getByRole("button", { name: "Execute" }).click();
    await page.getByText("Freddie_Mercury").waitFor();
    const { paths } = (await call("/openapi.json")).body;
    expect(Object.keys(paths)).toEqual(expect.arrayContaining(["/nif", "/rest/spot", "/api/runs/{run}/results"]));
    expect(paths["/api/link"].post.parameters).toContainEqual(
      expect.objectContaining({ name: "topK", required: false, schema: expect.objectContaining({ type: "integer" }) }),
    );
    expect(outside).toEqual([]);
  } finally {
    await browser.close();
  }
});

test("the server moves to an updated KB without refusing a request", async () => {
  const { directory } = await imported([example("en/entities.jsonl")]);
  const server = await served(directory);
  const entities: unknown[] = [];
  const linking = until(async () => {
    const { body } = await server.call("/api/link", { json: { text: "Zorblat", mentions: [{ start: 0, end: 7 }] } });
    return entities[entities.push(body.mentions[0].entity) - 1] !== null;
  });
  await setTimeout(100);
  await update([{ id: "z", name: "Zorblat" }], directory);
  await linking;
  expect(new Set(entities)).toEqual(new Set([null, "z"]));
  expect((await server.call("/api/search?q=zor")).body.entities).toMatchObject([{ id: "z" }]);
});

test("a run is submitted, followed, read and removed, and Redis may go and come back", async () => {
  const { server: redis, start } = await ownQueue();
  const { call: queued } = await served(kb, ["--profile", "fast"], redis.env);
  const documents = documentsOf(30);
  const refused = await queued("/api/runs?run=news", { json: [...documents, { text: 1 }] });
  expect([refused.status, refused.body.field]).toEqual([400, "[30].text"]);
  expect((await queued("/api/runs/news")).status).toBe(404);

  const { status, headers } = await queued("/api/runs?run=news&topK=2", { json: documents });
  expect([status, headers.location]).toEqual([202, "/api/runs/news"]);
  start(["worker", "--kb", kb, "--threads", "1"]);
  await until(async () => (await queued("/api/runs/news")).body.state === "done");
  expect(fromLines((await queued("/api/runs/news/results")).body)).toEqual(
    (await queued("/api/link?topK=2", { json: documents })).body,
  );
  expect((await queued("/api/runs")).body).toMatchObject({ runs: [{ run: "news", done: 30 }], workers: [{}] });
  expect((await queued("/api/runs/news/retry", { method: "POST" })).body).toEqual({ retried: 0 });

  const client = new Redis(redis.env.REDIS_URL);
  await client.config("SET", "maxmemory", "12mb");
  const tooMany = Array.from({ length: 5000 }, (_, id) => ({
    id,
    text: "",
    noise: randomBytes(1000).toString("base64"),
  }));
  expect((await queued("/api/runs", { json: tooMany })).status).toBe(413);
  client.disconnect();

  await redis.stop();
  expect((await queued("/api/runs")).status).toBe(503);
  await redis.start();
  expect((await queued("/api/runs/news", { method: "DELETE" })).status).toBe(200);
  expect((await queued("/api/runs/news/results")).status).toBe(404);
});
