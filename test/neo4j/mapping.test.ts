import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { pull } from "../../src/neo4j.ts";
import { contents, file, fromLines, scratch, senses, sixhop } from "../support/fixtures.ts";
import { cypher, newUrl } from "../support/neo4j.ts";

const neo4j = newUrl();
const MAPPING = {
  labels: ["Band", "Singer"],
  id: "no",
  name: "title",
  aliases: "aka",
  description: "about",
  popularity: "fans",
  relationships: "SINGS_IN",
  filter: { status: ["active", "split"] },
};

async function pulled(mapping) {
  const directory = join(scratch(), "kb");
  return { directory, ...(await pull(directory, { neo4j, mapping, encoder: "none" })) };
}

beforeAll(() =>
  cypher(
    neo4j,
    `CREATE (freddie:Singer {no: 1, title: 'Freddie Mercury', aka: ['Mercury', 'Bulsara'], about: 'A singer.', fans: 9, status: 'active'}),
      (queen:Band {no: 2, title: 'Queen', status: 'split'}), (draft:Band {no: 3, title: 'Smile', status: 'draft'}),
      (:Band {no: 4, status: 'active'}), (freddie)-[:SINGS_IN]->(queen), (freddie)-[:SINGS_IN]->(draft), (queen)-[:HIRED]->(freddie)`,
  ),
);

test("a mapping selects nodes, properties and relationships", async () => {
  const { directory, omissions } = await pulled(MAPPING);
  expect([...(await contents(directory)).values()]).toMatchObject([
    { id: "1", name: "Freddie Mercury", description: "A singer.", popularity: 9, types: ["/Singer"], links: ["2"] },
    { id: "2", name: "Queen", links: [] },
  ]);
  expect(await senses(directory, "Bulsara")).toEqual({ 1: 0 });
  expect(omissions).toEqual([{ reason: "nodes without an id or a name", count: 1, examples: ["4"] }]);
});

test("the KB remembers its mapping, also in the cache of a URL", async () => {
  const run = (...args) => sixhop([...args, "--kb", neo4j]);
  await run("pull", "--mapping", file("m.json", `\ufeff${JSON.stringify(MAPPING)}\r\n`), "--encoder", "none");
  await cypher(neo4j, "MATCH (band:Band {no: 2}) SET band.aka = 'Regina'");
  expect((await run("lookup", "Regina")).status).toBe(1);
  expect(fromLines((await run("pull")).stdout)).toMatchObject([{ encoder: null }]);
  expect(fromLines((await run("lookup", "Regina")).stdout)).toMatchObject([{ id: "2" }]);
});

test.each([
  ["its ids", MAPPING],
  ["element ids", { ...MAPPING, id: undefined }],
])("a recording attaches to the graph's own nodes, by %s", async (_, mapping) => {
  const [{ directory }, url] = [await pulled(mapping), newUrl()];
  await sixhop(["link", "--kb", directory, "--text", "Mercury led Queen.", "--record", "graph", "--neo4j", url]);
  const attached = `MATCH (e)<-[:MENTIONS_ENTITY]-(:SixhopDocument {kb: $kb})-[:HAS_MENTION]->()-[:CHOSE]->()-[:STANDS_FOR]->(e)
    RETURN e.title ORDER BY e.title`;
  expect(await cypher(url, attached)).toEqual([["Freddie Mercury"], ["Queen"]]);
});

test.each([
  [{ labels: "band" }, /the label "band", but the database's labels are .*Band/],
  [{ labels: "Band" }, /no mapped node has the property "name"; the properties of Band are .*title/],
  [{ ...MAPPING, relationships: "PLAYS" }, /"PLAYS", but the database's types are .*SINGS_IN/],
  [{ ...MAPPING, filter: { status: "gone" } }, /filter matches no node.*labels are .*Singer/],
  [{ labels: ["Band", "Singer"], id: "kind", name: "title" }, /no mapped node has the property "kind"/],
  [{ label: "Band" }, /labels: expected a name/],
])("a mapping that does not fit says what would: %j", async (mapping, message) => {
  await expect(pulled(mapping)).rejects.toThrow(message);
});

test.each(["a`) DETACH DELETE n //", "b\\u0060) RETURN 1 //", "`key` $& 标签"])(
  "the label and property %s stay text",
  async (name) => {
    await cypher(neo4j, "CREATE (n:$($name) {name: 'Oddity'}) SET n[$name] = 'odd'", { name });
    const { directory } = await pulled({ labels: name, id: name, filter: { [name]: "odd" } });
    const url = newUrl();
    await sixhop(["link", "--kb", directory, "--text", "Oddity", "--record", "--neo4j", url]);
    expect(await cypher(url, "MATCH (:SixhopDocument {kb: $kb})-->(e) RETURN labels(e)")).toEqual([[[name]]]);
  },
);
