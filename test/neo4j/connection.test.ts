import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, test } from "@jest/globals";
import { freePort } from "../../scripts/services/server-process.ts";
import { sixhop } from "../support/fixtures.ts";

const { NEO4J_URI = "", SIXHOP_TEST_BROWSER_URL = "" } = process.env;

async function failureOf(args, env = {}) {
  const started = performance.now();
  const { status, stdout, stderr } = await sixhop(args, { env });
  expect({ status, stdout, isQuick: performance.now() - started < 30_000 }).toEqual({
    status: 1,
    stdout: "",
    isQuick: true,
  });
  expect(stderr).toMatch(/^sixhop: [^\n]+\n$/);
  expect(stderr).not.toContain("hunter2");
  return stderr;
}

test.each([
  [NEO4J_URI.replace("//", "//nobody:hunter2@"), 'refused the password of the user "nobody"'],
  [`${NEO4J_URI}/absent`, 'has no database "absent"'],
  [`${NEO4J_URI}#absent`, "there is no KB at"],
  [`neo4j://${new URL(SIXHOP_TEST_BROWSER_URL).host}`, "is an HTTP port"],
  ["neo4j://me:hunter2@", "expected a Neo4j URL"],
  ["noe4j://me:hunter2@127.0.0.1", "expected as KB a directory"],
  ["neo4j:/me:hunter2@127.0.0.1", "expected as KB a directory"],
])("a wrong URL gets one line without the password (%#)", async (url, message) => {
  expect(await failureOf(["info", "--kb", url])).toContain(message);
});

test("a closed port, a silent one and a missing address are each named", async () => {
  const silent = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
  await once(silent, "listening");
  const at = (port) => failureOf(["pull", "--kb", `neo4j://me:hunter2@127.0.0.1:${port}`]);
  expect(await at(await freePort())).toContain("ECONNREFUSED");
  expect(await at((silent.address() as AddressInfo).port)).toContain("cannot reach Neo4j");
  silent.close();
  expect(await failureOf(["pull", "--kb", "kb"], { NEO4J_URI: "" })).toContain("set NEO4J_URI");
  expect(await failureOf(["push", "--kb", "kb", "--noe4j=neo4j://me:hunter2@host"])).toContain("unknown option");
});
