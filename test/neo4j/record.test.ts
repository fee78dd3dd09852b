import { beforeAll, expect, test } from "@jest/globals";
import { Linker } from "../../src/index.ts";
import { push, Recorder } from "../../src/neo4j.ts";
import { example, exampleLines, kbOf, sixhop, toLines } from "../support/fixtures.ts";
import { cypher, newUrl, single } from "../support/neo4j.ts";

const url = newUrl();
const documents = example("en/documents.jsonl");
const link = (args, input = "") => sixhop(["link", "--kb", url, ...args], { input });
const size = () =>
  cypher(
    url,
    "RETURN COUNT { (n) WHERE n.kb = $kb }, COUNT { ({kb: $kb})--() }, COUNT { (n:SixhopCandidate|SixhopMention) WHERE NOT (n)--() }",
  );

beforeAll(async () => push(await kbOf(exampleLines("en/entities.jsonl")), { neo4j: url }));

test("a bare --record writes which entities each document mentions, and leaves the next file alone", async () => {
  await link(["--record", documents, "-", "--run", "bare"], toLines([{ id: 7, text: "Dallas, Dallas and Zork" }]));
  const of =
    "MATCH (d:SixhopDocument {kb: $kb, run: 'bare', id: $id})-[r]->(e) RETURN d.text, e.id, r.count ORDER BY e.id";
  expect(await cypher(url, of, { id: "7" })).toEqual([[null, "Dallas", 2n]]);
  expect((await cypher(url, of, { id: "concert" })).map(([, id]) => id)).toEqual([
    "Freddie_Mercury",
    "Queen_band",
    "Wembley_Stadium",
  ]);
});

test("a graph has the mentions at code points, their candidates' scores, and edges with both path lengths", async () => {
  await link(
    ["--record", "graph", "--run", "graph"],
    toLines([{ id: "d", text: "😀 Mercury sang with Queen at Wembley." }]),
  );
  const rows = await cypher(
    url,
    `MATCH (d:SixhopDocument {kb: $kb, run: 'graph'})-[:HAS_MENTION]->(m {text: 'Mercury'})-[:CHOSE]->(winner)-[:STANDS_FOR]->(e),
      (winner)-[edge:RELATED_TO]->({entity: 'Wembley_Stadium'})
    RETURN substring(d.text, m.start, m.end - m.start), e.id, keys(winner), COUNT { (m)-[:CONSIDERED]->() }, edge.forwardLength, edge.backwardLength`,
  );
  expect(rows).toEqual([
    ["Mercury", "Freddie_Mercury", expect.arrayContaining(["score", "prior", "importance", "context"]), 2n, 1n, 2n],
  ]);
});

test.each([[[]], [["--top-k", "2"]], [["--explain"]], [["--explain", "--top-k", "1"]]])(
  "recording does not change the output of link %j",
  async (flags) => {
    expect(await link([documents, ...flags, "--record", "graph"])).toEqual(await link([documents, ...flags]));
  },
);

test("recording again replaces, and forget removes a run and nothing else", async () => {
  const before = await size();
  const record = (mode) => link([documents, "--record", mode, "--run", "again"]);
  await record("links");
  const links = await size();
  await record("graph");
  const graphs = await size();
  await record("graph");
  expect(await size()).toEqual(graphs);
  await record("links");
  expect(await size()).toEqual(links);
  await record("graph");
  expect((await sixhop(["forget", "again", "--kb", url])).stderr).toContain("10 documents");
  expect(await size()).toEqual(before);
  expect((await sixhop(["forget", "again", "--kb", url])).stderr).toContain('no recorded run "again"; its runs are ');
});

test("what cannot be recorded is reported", async () => {
  const ahead = await kbOf([{ id: "Zork", name: "Zork" }]);
  const input = toLines([{ id: "a", text: "Zork" }, { id: "a", text: "Zork!" }, { text: "x" }, { text: "x" }]);
  const { status, stderr } = await sixhop(["link", "--kb", ahead, "--record", "--neo4j", url], { input });
  expect(status).toBe(1);
  expect(stderr).toMatch(/same id: 1, such as a\n.*no node in Neo4j: 1, such as Zork\n$/);
  expect((await sixhop(["link", "--kb", ahead, "--record", "--neo4j", newUrl()], { input })).stderr).toContain(
    "there is no KB at",
  );
});

test("results attach to another version of their KB, and never to another KB with the same ids", async () => {
  const [atlas, pulse] = [
    { id: "1", name: "Atlas" },
    { id: "2", name: "Pulse" },
  ];
  await push(await kbOf([atlas]));
  const record = async (...entities) =>
    sixhop(["link", "--kb", await kbOf(entities), "--text", "We use Atlas.", "--record", "--run", "versions"]);
  expect(await record(atlas, pulse)).toMatchObject({ status: 0 });
  expect(await record({ id: "1", name: "Beacon" })).toMatchObject({ stderr: expect.stringContaining("another KB") });
});

test("the library records too, in batches, whatever the ids", async () => {
  const [linker, recorder] = [await Linker.open(url), await Recorder.open(url, { run: "many" })];
  const ids = [...Array(4000).keys(), "x".repeat(9000), "\ud800", { nested: 1 }, "'}) DELETE n //"];
  for (const id of ids) await recorder.add(await linker.link({ id, text: "Troy and Petra" }));
  expect(await recorder.close()).toEqual([]);
  await linker.close();
  expect(await single(url, "MATCH (:SixhopDocument {kb: $kb, run: 'many'})-->() RETURN count(*)")).toBe(
    BigInt(2 * ids.length),
  );
});
