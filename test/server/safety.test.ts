import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout } from "node:timers/promises";
import { beforeAll, expect, test } from "@jest/globals";
import { settingsOf } from "../../server/settings.ts";
import { example, imported, sixhop } from "../support/fixtures.ts";
import { until } from "../support/queue.ts";
import { served } from "../support/server.ts";

const PROSE = "Mercury sang with Queen at Wembley, and Jordan led the Bulls.\n";
const FRIEND = "https://app.example.org";
const OPENREFINE = "http://127.0.0.1:3333";
let kb, url, call;

beforeAll(async () => {
  kb = (await imported([example("en/entities.jsonl")])).directory;
  ({ url, call } = await served(kb, ["--allow-origin", `${FRIEND}/`, "--max-body", "2", "--backlog", "1"]));
});

const backlogOf = async (ask) => Number(/^sixhop_backlog_bytes (\d+)/m.exec((await ask("/metrics")).body)![1]);

test("only loopback is listened on without a token or --public", async () => {
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const { status, stderr } = await sixhop(["serve", "--kb", kb, "--host", "0.0.0.0"], { env: { SIXHOP_TOKEN: "" } });
  expect([status, stderr]).toEqual([1, expect.stringContaining("set SIXHOP_TOKEN, or give --public")]);
  for (const host of ["::", "", "0"]) await expect(settingsOf({ host })).rejects.toThrow(/--host|--public/);
  for (const options of [
    { host: "localhost" },
    { host: "::1" },
    { host: "::", public: true },
    { host: "::", token: "t" },
  ])
    expect(await settingsOf(options)).toMatchObject(options);
  for (const origin of ["*", "https://*.example.org", "null", `${FRIEND}/path`])
    await expect(settingsOf({ allowOrigin: [origin] })).rejects.toThrow("--allow-origin");
});

test("a taken port and a missing KB end the command with their cause", async () => {
  expect((await sixhop(["serve", "--kb", kb, "--port", new URL(url).port])).stderr).toContain("it is in use");
  expect(await sixhop(["serve", "--kb", `${kb}-not`, "--port", "0"])).toMatchObject({ status: 1, stdout: "" });
});

test("another origin's page is refused, unless it is allowed, or is OpenRefine on its own route", async () => {
  const seen = async (path, headers, more = {}) => {
    const reply = await call(path, { headers, ...more });
    return [reply.status, reply.headers["access-control-allow-origin"]];
  };
  const refused = [403, undefined];
  for (const origin of ["https://other.example.org", "null", "http://127.0.0.1:1", OPENREFINE]) {
    expect(await seen("/api/info", { origin })).toEqual(refused);
    expect(await seen("/api/runs/news/cancel", { origin }, { method: "POST" })).toEqual(refused);
    expect(await seen("/api/link", { origin }, { method: "OPTIONS" })).toEqual(refused);
  }
  expect(await seen("/reconcile", { origin: "https://other.example.org" })).toEqual(refused);
  expect(await seen("/api/info", { "sec-fetch-site": "cross-site", "sec-fetch-mode": "no-cors" })).toEqual(refused);
  expect(await seen("/api/info", { host: "rebound.example.org" })).toEqual(refused);
  expect(await seen("/reconcile/suggest/entity?prefix=p", { origin: OPENREFINE })).toEqual([200, OPENREFINE]);
  expect(await seen("/api/info", { origin: FRIEND })).toEqual([200, FRIEND]);
  expect(await seen("/api/link", { origin: FRIEND }, { method: "OPTIONS" })).toEqual([204, FRIEND]);
  expect(await seen("/api/info", { origin: url })).toEqual([200, undefined]);
  expect((await call("/reconcile", { headers: { host: "app.example.org" } })).body.view.url).toContain(FRIEND);
  expect((await call("/reconcile?callback=f")).headers["content-type"]).toContain("application/json");
});

test("a token guards all but the probes, and is not logged; a stop answers what is in hand", async () => {
  const server = await served(kb, [], { SIXHOP_TOKEN: "open:sesame" });
  const statusOf = async (path, authorization = "") => (await server.call(path, { headers: { authorization } })).status;
  for (const path of ["/", "/api/info", "/docs", "/docs/json", "/openapi.json", "/metrics", "/reconcile"])
    expect([path, await statusOf(path), await statusOf(path, "Bearer open")]).toEqual([path, 401, 401]);
  expect([await statusOf("/health"), await statusOf("/ready")]).toEqual([200, 200]);
  expect(await statusOf("/api/info", `Basic ${btoa("me:open:sesame")}`)).toBe(200);

  const headers = { authorization: "Bearer open:sesame" };
  const pending = server.call("/api/link", { json: { text: PROSE.repeat(1000) }, headers });
  await until(async () => (await backlogOf((path) => server.call(path, { headers }))) > 0);
  const silent = connect(Number(new URL(server.url).port), "127.0.0.1").on("error", () => {});
  await once(silent, "connect");
  const closed = once(server.child, "close");
  server.child.kill("SIGTERM");
  expect((await pending).body.mentions).toHaveLength(5000);
  expect(await Promise.race([closed, setTimeout(30_000, "it hangs", { ref: false })])).toEqual([0, null]);
  expect(await server.log).not.toMatch(/sesame|Mercury/);
});

test("a body over the limit is a 413, whether or not its length is given", async () => {
  const json = { text: "a".repeat(8 << 20) };
  for (const headers of [{}, { "transfer-encoding": "chunked" }]) {
    const { status, body } = await call("/api/link", { json, headers });
    expect([status, body.error]).toEqual([413, expect.stringContaining("--max-body")]);
  }
  const chunked = await call("/api/link", { json: { text: PROSE }, headers: { "transfer-encoding": "chunked" } });
  expect(chunked.body.mentions).toHaveLength(5);
});

test("a long document holds up neither a health check nor a short one", async () => {
  let isDone = false;
  const long = call("/api/link", { json: { text: PROSE.repeat(10_000) } }).finally(() => (isDone = true));
  await until(async () => (await backlogOf(call)) > 0);
  for (let i = 0; i < 5; i++) {
    const replies = await Promise.all([
      call("/health"),
      ...[1, 2, 3].map(() => call("/api/link", { json: ["Paris"] })),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  }
  expect(isDone).toBe(false);
  expect((await long).status).toBe(200);
});

test("overload gives 503s, every request is answered, and clients that hang up leave nothing behind", async () => {
  const json = { text: PROSE.repeat(300), padding: " ".repeat(100_000) };
  const replies = await Promise.all(
    Array.from({ length: 40 }, (_, i) =>
      call("/api/link", { json, headers: i % 2 ? { "transfer-encoding": "chunked" } : {} }),
    ),
  );
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 503]));
  expect(replies.find(({ status }) => status === 503).headers["retry-after"]).toBe("1");

  const hangUp = new AbortController();
  const request = { method: "POST", headers: { "content-type": "application/json" }, signal: hangUp.signal };
  const body = JSON.stringify(Array.from({ length: 20_000 }, () => PROSE));
  const linked = async () => Number(/^sixhop_documents_total (\d+)/m.exec((await call("/metrics")).body)![1]);
  const before = await linked();
  const abandoned = fetch(`${url}/api/link?profile=bsaed`, { ...request, body }).catch(() => "hung up");
  await until(async () => (await backlogOf(call)) > 0);
  hangUp.abort();
  expect(await abandoned).toBe("hung up");
  await until(async () => (await backlogOf(call)) === 0);
  expect((await linked()) - before).toBeLessThan(20_000);

  const one = JSON.stringify(json);
  const head = `POST /api/link HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: ${one.length}`;
  const pipelined = connect(Number(new URL(url).port), "127.0.0.1");
  pipelined.end(`${head}\r\n\r\n${one}`.repeat(4)).resume();
  await once(pipelined, "close");
  await until(async () => (await backlogOf(call)) === 0);
});
