import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { generateEntities } from "../../bench/generated-kb.ts";
import { importFiles } from "../../importers/index.ts";
import { readManifest } from "../../src/kb/manifest.ts";
import { pull, push } from "../../src/neo4j.ts";
import {
  contents,
  example,
  exampleLines,
  file,
  imported,
  kbOf,
  scratch,
  senses,
  sixhop,
  toLines,
} from "../support/fixtures.ts";
import { cypher, graphOf, newUrl, single } from "../support/neo4j.ts";
import { oddEntities } from "../support/odd-entities.ts";
import { dump, page } from "../support/wiki.ts";

const ENTITIES = exampleLines("en/entities.jsonl");
const NOTHING = { written: { entities: 0, links: 0, aliases: 0 }, removed: { entities: 0, aliases: 0 } };

async function pulled(neo4j) {
  const directory = join(scratch(), "kb");
  await pull(directory, { neo4j });
  return directory;
}

async function pushed(entities = ENTITIES) {
  const [kb, neo4j] = [await kbOf(entities), newUrl()];
  await push(kb, { neo4j });
  return { kb, neo4j };
}

const WIKI = dump([
  page("Mercury (planet)", "A [[planet]] near the [[Sun|star]], the sun."),
  page("Planet", "A planet orbits a [[Sol]], as [[Mercury (planet)|Mercury]] does. Mercury is small."),
  page("Sun", "A star."),
  page("Sol", "#REDIRECT [[Sun]]"),
  page("Star (disambiguation)", "{{disambiguation}}\n* [[Sun]]"),
]);

test.each([
  ["the English example", () => kbOf(ENTITIES, { encoder: undefined })],
  ["the Chinese example", () => kbOf(exampleLines("zh/entities.jsonl"))],
  ["a wiki", async () => (await imported([file("w.xml", WIKI)])).directory],
  ["any text", async () => kbOf(await oddEntities())],
])("%s comes back as the same version, and a second push writes nothing", async (_, build) => {
  const [kb, neo4j] = [await build(), newUrl()];
  const { revision } = await push(kb, { neo4j });
  const { version, base, counts } = readManifest(kb);
  expect(readManifest(await pulled(neo4j))).toMatchObject({ version, base, counts, origin: { revision } });
  expect(await push(kb, { neo4j })).toMatchObject({ ...NOTHING, revision });
});

test("the graph is a natural one", async () => {
  const { neo4j } = await pushed();
  const row = `MATCH (:SixhopAlias {kb: $kb, text: 'Jordan'})-[of:ALIAS_OF]->(e)-[:HAS_TYPE]->()-[:SUBTYPE_OF]->(root {path: '/person'})
    WHERE (e)-[:LINKS_TO]->({id: 'Chicago_Bulls'}) RETURN e.name, of.count, root.name`;
  expect(await cypher(neo4j, row)).toEqual([["Michael Jordan", 15n, "person"]]);
});

test("a new version is written as its difference, to the graph that a fresh push gives", async () => {
  const { neo4j } = await pushed();
  const next = [
    ...ENTITIES.filter(({ id }) => id !== "Jordan").map((entity) =>
      entity.id === "Dallas" ? { ...entity, description: "A city.", types: ["/new/kind"], links: ["Waco"] } : entity,
    ),
    { id: "Waco", name: "Waco", aliases: ["Six Shooter Junction"] },
  ];
  expect(await push(await kbOf(next), { neo4j })).toMatchObject({ written: { entities: 2 }, removed: { entities: 1 } });
  expect(await graphOf(neo4j)).toEqual(await graphOf((await pushed(next)).neo4j));
});

test("what others added stays, also on an entity that goes and returns", async () => {
  const { kb, neo4j } = await pushed();
  const other = await pushed();
  await cypher(
    neo4j,
    "MATCH (e:SixhopEntity {kb: $kb, id: 'Troy'}) SET e.rating = 5, e:Ruin CREATE (:Note)-[:ABOUT]->(e)",
  );
  const troy = "MATCH (:Note)-[:ABOUT]->(e:Ruin {kb: $kb, rating: 5}) RETURN e:SixhopEntity";
  await push(await kbOf(ENTITIES.filter(({ id }) => id !== "Troy")), { neo4j });
  expect(await cypher(neo4j, troy)).toEqual([[false]]);
  expect((await contents(await pulled(neo4j))).has("Troy")).toBe(false);
  await push(kb, { neo4j });
  expect(await cypher(neo4j, troy)).toEqual([[true]]);
  for (const url of [neo4j, other.neo4j])
    expect(readManifest(await pulled(url)).version).toBe(readManifest(kb).version);
});

test.each([
  ["SET e.description = 'Edited.'", async (kb) => (await contents(kb)).get("Troy")!.description === "Edited."],
  ["DETACH DELETE e", async (kb) => !(await contents(kb)).has("Troy")],
  [
    "CREATE (e)-[:LINKS_TO]->(:SixhopEntity {kb: $kb, id: 'Ida', name: 'Ida'})",
    async (kb) => (await contents(kb)).get("Troy")!.links.includes("Ida"),
  ],
  [
    "CREATE (:SixhopAlias {kb: $kb, text: 'Wilusa'})-[:ALIAS_OF]->(e)",
    async (kb) => "Troy" in (await senses(kb, "Wilusa")),
  ],
])("the edit %s is not overwritten, and arrives with a pull", async (edit, hasArrived) => {
  const { kb, neo4j } = await pushed();
  const original = await graphOf(neo4j);
  await cypher(neo4j, `MATCH (e:SixhopEntity {kb: $kb, id: 'Troy'}) ${edit}`);
  await expect(push(kb, { neo4j })).rejects.toThrow("has edits that were not pulled");
  const edited = await pulled(neo4j);
  expect(await hasArrived(edited)).toBe(true);
  await push(kb, { neo4j, force: true });
  expect(await graphOf(neo4j)).toEqual(original);
});

test("a parallel link and a type of one's own are no edits, and stay; a value that cannot be read is reported", async () => {
  const { neo4j } = await pushed();
  await cypher(neo4j, "MATCH (a {kb: $kb, id: 'Paris'})-[:LINKS_TO]->(b) CREATE (a)-[:LINKS_TO]->(b)");
  await cypher(neo4j, "CREATE (:SixhopType {kb: $kb, path: '/mine'})");
  await push(await kbOf([...ENTITIES, { id: "x", name: "X" }]), { neo4j });
  expect(await single(neo4j, "MATCH (n:SixhopType {kb: $kb, path: '/mine'}) RETURN count(n)")).toBe(1n);
  await cypher(neo4j, "MATCH (e:SixhopEntity {kb: $kb, id: 'Troy'}) SET e.popularity = 'high'");
  expect((await pull(join(scratch(), "kb"), { neo4j })).omissions).toMatchObject([
    { examples: ["popularity of Troy"] },
  ]);
});

test("of two pushes that overlap, the earlier stops and the later is right", async () => {
  const [kb, neo4j] = [await kbOf([...generateEntities({ entities: 20_000, links: 150_000 }, 2)]), newUrl()];
  const earlier = sixhop(["push", "--kb", kb, "--neo4j", neo4j]);
  const links = () => single(neo4j, "MATCH (:SixhopEntity {kb: $kb})-[:LINKS_TO]->() RETURN count(*)");
  while ((await single(neo4j, "MATCH (mark:SixhopKb {name: $kb}) RETURN count(mark)")) === 0n) await setTimeout(10);
  await push(kb, { neo4j });
  expect((await earlier).stderr).toContain("has begun, so this one stopped");
  expect(await links()).toBe(BigInt(readManifest(kb).counts.links));
});

test("a KB keeps to its own name in Neo4j", async () => {
  await push(await kbOf(ENTITIES));
  const { kb, neo4j } = await pushed([{ id: "film", name: "Troy" }]);
  const [directory, name] = [await pulled(neo4j), new URL(neo4j).hash];
  for (const source of [directory, neo4j]) expect((await push(source)).address).toBe(neo4j);
  expect((await pull(directory)).manifest.version).toBe(readManifest(kb).version);
  const record = ["link", "--text", "Troy", "--record", "--kb"];
  expect((await sixhop([...record, directory])).status).toBe(0);
  expect((await sixhop(["forget", "default", "--kb", directory])).status).toBe(0);
  expect((await sixhop([...record, kb])).stderr).toContain(`this KB is ${name}`);
});

test("only the KB that pulled an edit may be pushed over it", async () => {
  const { kb, neo4j } = await pushed();
  await cypher(neo4j, "MATCH (e:SixhopEntity {kb: $kb, id: 'Troy'}) SET e.name = 'Ilion'");
  const edited = await pulled(neo4j);
  await expect(push(kb, { neo4j })).rejects.toThrow("such as to Troy");
  await push(edited, { neo4j });
  expect(await push(edited, { neo4j })).toMatchObject(NOTHING);
});

test("every reading command takes a Neo4j URL, pulls once a version, and takes edits on --refresh", async () => {
  const url = newUrl();
  const run = (...args) => sixhop([...args, "--kb", url]);
  const documents = example("en/documents.jsonl");
  expect((await run("import", example("en/entities.jsonl"), "--encoder", "none")).status).toBe(0);
  const local = await kbOf(ENTITIES);
  const env = { SIXHOP_CACHE: scratch() };
  for (const args of [
    ["link", documents, "--explain"],
    ["eval", documents],
    ["lookup", "Paris"],
    ["path", "Troy", "Paris"],
  ]) {
    expect(await sixhop([...args, "--kb", url], { env })).toEqual(await sixhop([...args, "--kb", local]));
  }
  await cypher(url, "MATCH (e:SixhopEntity {kb: $kb, id: 'Troy'}) SET e.name = 'Wilusa'");
  expect((await run("lookup", "Wilusa")).status).toBe(1);
  expect((await run("lookup", "Wilusa", "--refresh")).status).toBe(0);

  const next = file("e.jsonl", toLines([{ id: "x", name: "Xanadu" }]));
  expect((await run("import", next)).stderr).toMatch(
    /overwrite them with --force. The import is kept for "sixhop push/,
  );
  await importFiles([next], url, { force: true, encoder: "none" });
  expect((await sixhop(["lookup", "Xanadu", "--kb", url], { env })).status).toBe(0);
});

test("a graph of a newer format is neither read nor written", async () => {
  const { kb, neo4j } = await pushed();
  await cypher(neo4j, "MATCH (mark:SixhopKb {name: $kb}) SET mark.format = 3");
  for (const work of [() => pulled(neo4j), () => push(kb, { neo4j, force: true })]) {
    await expect(work()).rejects.toThrow("has graph format 3, and this sixhop reads up to 2");
  }
  expect(await single(neo4j, "MATCH (mark:SixhopKb {name: $kb}) RETURN mark.format")).toBe(3n);
});
