// One server lives through these tests in turn: it is bulk-loaded, restarted, and at last read-only behind TLS.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { generate } from "selfsigned";
import { generateEntities } from "../../bench/generated-kb.ts";
import { Linker } from "../../src/index.ts";
import { readManifest } from "../../src/kb/manifest.ts";
import { pull, push } from "../../src/neo4j.ts";
import { CLI, exampleLines, file, kbOf, scratch, sixhop } from "../support/fixtures.ts";
import { cypher, graphOf, newUrl, ownServer, single } from "../support/neo4j.ts";
import { oddEntities } from "../support/odd-entities.ts";

let server, url;
beforeAll(async () => {
  [server, url] = await ownServer();
});
afterAll(() => server.stop("SIGKILL"));

const pulledVersion = async (neo4j) => (await pull(join(scratch(), "kb"), { neo4j })).manifest.version;

test("the CSV files load through neo4j-admin, to the graph that a push gives", async () => {
  const kb = await kbOf([...exampleLines("zh/entities.jsonl"), ...(await oddEntities())]);
  const { stdout } = await sixhop(["push", "--kb", kb, "--csv", scratch(), "--json"]);
  await server.admin(JSON.parse(stdout).command.slice(1));
  await server.start();
  await expect(pulledVersion(url)).rejects.toThrow("there is no KB at");
  const [loaded, neo4j] = [await graphOf(url), newUrl()];
  await push(kb, { neo4j });
  expect(loaded).toEqual(await graphOf(neo4j));
  expect((await push(kb, { neo4j: url })).written).toEqual({ entities: 0, links: 0, aliases: 0 });
  expect(await pulledVersion(url)).toBe(readManifest(kb).version);
});

test("a push resumes after a kill, outlasts a crash of the server, and is not read before it is whole", async () => {
  const neo4j = `${url}#resumed`;
  const first = await kbOf([{ id: "old", name: "Oldenburg" }]);
  await push(first, { neo4j });
  await (await Linker.open(neo4j)).close();
  const kb = await kbOf([...generateEntities({ entities: 40_000, links: 150_000 }, 1)]);
  const reaches = async (pattern) => {
    while ((await cypher(neo4j, `MATCH ${pattern} RETURN 1 LIMIT 2`)).length < 2) await setTimeout(100);
  };

  const killed = spawn(process.execPath, [CLI, "push", "--kb", kb, "--neo4j", neo4j]);
  await reaches("(:SixhopEntity {kb: $kb})");
  killed.kill("SIGKILL");
  await once(killed, "exit");
  await expect(pulledVersion(neo4j)).rejects.toThrow("is only partly pushed");
  const cached = await sixhop(["info", "--kb", neo4j]);
  expect(JSON.parse(cached.stdout).version).toBe(readManifest(first).version);
  expect(cached.stderr).toContain("using the copy that was pulled earlier");

  const resumed = sixhop(["push", "--kb", kb, "--neo4j", neo4j]);
  await reaches("(:SixhopEntity {kb: $kb})-[:LINKS_TO]->()");
  await server.stop("SIGKILL");
  await server.start();
  const { status, stdout } = await resumed;
  expect(status).toBe(0);
  expect(JSON.parse(stdout).written.entities).toBeLessThan(40_000);
  expect(await pulledVersion(neo4j)).toBe(readManifest(kb).version);
  expect(await single(neo4j, "MATCH (:SixhopEntity {kb: $kb})-[:LINKS_TO]->() RETURN count(*)")).toBe(
    BigInt(readManifest(kb).counts.links),
  );
});

test("a read-only server behind TLS can be pulled from, if its certificate is trusted", async () => {
  await cypher(url, "CREATE (:Film {name: 'Alien'})");
  const folder = scratch();
  const extensions = [{ name: "subjectAltName" as const, altNames: [{ type: 2 as const, value: "localhost" }] }];
  const keys = await generate([{ name: "commonName", value: "localhost" }], { algorithm: "sha256", extensions });
  const certificate = file("public.crt", keys.cert, folder);
  file("private.key", keys.private, folder);
  await server.stop();
  const secure = url.replace("neo4j:", "neo4j+s:").replace("127.0.0.1", "localhost");
  await server.start({
    "server.bolt.tls_level": "REQUIRED",
    "server.bolt.advertised_address": new URL(secure).host,
    "dbms.ssl.policy.bolt.enabled": "true",
    "dbms.ssl.policy.bolt.base_directory": folder.replaceAll("\\", "/"),
    "dbms.ssl.policy.bolt.client_auth": "NONE",
    "server.databases.default_to_read_only": "true",
  });
  const kb = join(scratch(), "kb");
  const run = (...args) =>
    sixhop([...args, "--kb", kb, "--neo4j", secure], { env: { NODE_EXTRA_CA_CERTS: certificate } });
  expect((await run("pull")).status).toBe(0);
  expect((await run("pull", "--mapping", file("m.json", '{"labels": "Film"}'))).stdout).toContain('"entities":1,');
  expect((await run("push", "--force")).stderr).toMatch(/^sixhop: .*read.only.*\n$/i);
  expect((await sixhop(["pull", "--kb", secure])).stderr).toMatch(/^sixhop: .*certificate.*\n$/i);
  expect((await sixhop(["pull", "--kb", url])).stderr).toMatch(/^sixhop: .*neo4j\+s:.*\n$/i);
});
