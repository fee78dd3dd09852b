import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { generateEntities } from "../../bench/generated-kb.ts";
import { cypherSearch } from "../../bench/neo4j-rivals.ts";
import { PathKernel } from "../../src/graph/path-kernel.ts";
import { KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import { addressOf } from "../../src/neo4j/address.ts";
import { Connection } from "../../src/neo4j/connection.ts";
import { query } from "../../src/neo4j/queries.ts";
import { push } from "../../src/neo4j.ts";
import { example, exampleLines, kbOf, ROOT, sixhop } from "../support/fixtures.ts";
import { cypher, newUrl } from "../support/neo4j.ts";

const url = newUrl();
const FILES = readdirSync(join(ROOT, "cypher"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".cypher"))
  .map((path) => path.replace(".cypher", "").replace("\\", "/"));

beforeAll(async () => {
  await push(await kbOf(exampleLines("en/entities.jsonl")), { neo4j: url });
  await sixhop(["link", example("en/documents.jsonl"), "--kb", url, "--record", "graph"]);
});

/** Runs a Browser query with the parameters of its own `:param` line. */
function browse(name) {
  const text = query(`browser/${name}`);
  const json = /:param (\{.*\})/
    .exec(text)![1]
    .replace(/(\w+): /g, '"$1": ')
    .replaceAll("'", '"');
  return cypher(url, text, { ...JSON.parse(json), kb: addressOf(url).kb });
}

const BROWSER = {
  "candidate-graph": [
    [
      [expect.anything(), expect.anything(), expect.anything()],
      expect.anything(),
      expect.anything(),
      expect.anything(),
    ],
  ],
  "commonest-nil-names": [[expect.any(String), 1n, 1n]],
  "documents-of-entity": [
    [{ properties: { id: "ranch" } }, { type: "MENTIONS_ENTITY" }, { properties: { id: "Texas" } }],
  ],
  "least-certain-links": expect.arrayContaining([["concert", "Queen_band", expect.any(Number)]]),
  "linked-entities": Array(2).fill([expect.anything(), [expect.objectContaining({ type: "LINKS_TO" })]]),
  search: expect.arrayContaining([["Freddie_Mercury", "Freddie Mercury", expect.any(Number)]]),
  "shortest-paths": [[{ length: 1 }, { length: 2 }]],
  "why-this-link": expect.arrayContaining([expect.arrayContaining(["Freddie_Mercury", true])]),
};

test.each(FILES.filter((name) => name.startsWith("browser/")))("%s answers its own example", async (name) => {
  const short = name.replace("browser/", "");
  expect({ rows: await browse(short) }).toMatchObject({ rows: BROWSER[short] });
});

// The other tests run these on data. Here each runs as it stands, as when it is pasted into Browser.
test.each(FILES.filter((name) => !name.startsWith("browser/")))("%s runs", async (name) => {
  const lists = { rows: [], ids: [], paths: [], documents: [], filter: [], relationships: [] };
  const texts = {
    run: "r",
    id: "id",
    name: "name",
    previous: "",
    revision: "r",
    overwriting: "",
    version: "v",
    writer: "w",
  };
  const chunk = { file: "f", index: 0n, count: 0n, hash: "", bytes: new Int8Array(1) };
  const parameters = {
    ...lists,
    ...texts,
    ...chunk,
    keys: [],
    format: 1n,
    properties: name === "push/finish" ? {} : [],
  };
  for (const statement of query(name).split(/;\n/).filter(Boolean)) {
    await expect(cypher(newUrl(), statement, parameters)).resolves.toBeInstanceOf(Array);
  }
});

test("the kernel's distances are those of Cypher's shortestPath", async () => {
  const [directory, neo4j] = [await kbOf([...generateEntities({ entities: 1500, links: 4000 }, 3)]), newUrl()];
  await push(directory, { neo4j });
  const nodes = Array.from({ length: 60 }, (_, i) => i * 25);
  await Connection.using(addressOf(neo4j), (connection) =>
    KnowledgeBase.using(directory, async (kb) => {
      const distances = new PathKernel(kb.graph).distances(nodes);
      expect(new Set(distances).size).toBe(8);
      expect([...(await cypherSearch(connection, kb)(nodes))]).toEqual([...distances]);
    }),
  );
});
