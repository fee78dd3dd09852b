import { join } from "node:path";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { importFiles, update } from "../../importers/index.ts";
import { readManifest } from "../../src/kb/manifest.ts";
import { stampOf } from "../../src/neo4j/items.ts";
import { pull, push } from "../../src/neo4j.ts";
import { locateKb } from "../../src/sources/source.ts";
import { afterUpdates, histories } from "../support/edits.ts";
import { contents, example, exampleLines, kbOf, scratch, senses } from "../support/fixtures.ts";
import { cypher, graphOf, newUrl } from "../support/neo4j.ts";

const ENTITIES = exampleLines("en/entities.jsonl");
const WACO = [{ id: "Waco", name: "Waco", links: ["Dallas"], wikidata: "Q128244", forbidden: ["Wacko"] }];

async function pushed(entities = ENTITIES) {
  const [kb, neo4j] = [await kbOf(entities), newUrl()];
  await push(kb, { neo4j });
  return { kb, neo4j };
}

/** The stages that some work reports. */
async function stagesOf(work) {
  const stages = new Set();
  await work(({ stage }) => stages.add(stage));
  return [...stages];
}

test("updates leave the graph that a push of their result would, without reading it", async () => {
  const withoutLog = async (url) => (await graphOf(url)).filter((row) => !row.includes("SixhopChunk"));
  for (const [entities, updates] of await fc.sample(histories, { numRuns: 6 })) {
    const { kb, neo4j } = await pushed(entities);
    for (const edits of updates)
      expect(await stagesOf((onProgress) => update(edits, kb, { neo4j, onProgress }))).toEqual(["editing"]);
    expect(await withoutLog(neo4j)).toEqual(await withoutLog((await pushed(afterUpdates(entities, updates))).neo4j));
    expect((await push(kb, { neo4j })).written).toEqual({ entities: 0, aliases: 0, links: 0 });
  }
});

test("a pull gives the updated version with its log, and a cache catches up without one", async () => {
  const { kb, neo4j } = await pushed();
  await locateKb(neo4j);
  const { manifest, pushed: report } = await update(WACO, kb, { neo4j });
  expect(report?.written).toEqual({ entities: 1, aliases: 0, links: 1 });
  expect(await stagesOf((onProgress) => locateKb(neo4j, { onProgress }))).toEqual([]);
  const other = join(scratch(), "kb");
  await pull(other, { neo4j });
  for (const copy of [other, await locateKb(neo4j)]) {
    expect(readManifest(copy)).toMatchObject({ version: manifest.version, updates: 1 });
    expect(await contents(copy)).toEqual(await contents(kb));
  }
});

test("an update of a Neo4j URL outlives an import there, and no push undoes it unasked", async () => {
  const { kb, neo4j } = await pushed();
  await update(WACO, neo4j);
  await expect(push(kb, { neo4j })).rejects.toThrow("has updates that this KB lacks (such as to Waco)");
  expect((await importFiles([example("en/entities.jsonl")], neo4j, { encoder: "none" })).replayed).toBe(1);
  expect(await senses(await locateKb(neo4j), "Waco")).toEqual({ Waco: 0 });
  await importFiles([example("en/entities.jsonl")], neo4j, { encoder: "none", discardEdits: true });
  expect(await cypher(neo4j, "MATCH (n {kb: $kb}) WHERE n.id = 'Waco' OR n:SixhopChunk RETURN n")).toEqual([]);
});

test("a pull keeps a directory's own updates, which were never pushed", async () => {
  const { kb, neo4j } = await pushed();
  await update([{ id: "Tulsa", name: "Tulsa" }], kb);
  await update(WACO, neo4j);
  expect(await pull(kb, { neo4j })).toMatchObject({
    replayed: 1,
    manifest: { updates: 2, counts: { entities: ENTITIES.length + 2 } },
  });
  expect((await push(kb, { neo4j })).written.entities).toBe(1);
});

test("an edit made in Neo4j stops an update of the same thing, in both places, and no other", async () => {
  const { kb, neo4j } = await pushed();
  await cypher(neo4j, "MATCH (e:SixhopEntity {kb: $kb, id: 'Troy'}) SET e.description = 'By hand.'");
  const { manifest } = await update(WACO, kb, { neo4j });
  await expect(update([{ id: "Troy", name: "Ilion" }], kb, { neo4j })).rejects.toThrow(
    "has edits that were not pulled",
  );
  expect(readManifest(kb)).toEqual(manifest);
  await pull(kb, { neo4j });
  await update([{ id: "Troy", name: "Ilion" }], kb, { neo4j });
  expect(await cypher(neo4j, "MATCH (e:SixhopEntity {kb: $kb, id: 'Troy'}) RETURN e.name, e.description")).toEqual([
    ["Ilion", "By hand."],
  ]);
});

test("a graph of format 1 keeps its stamps and its version", async () => {
  const item = { key: "Q90", name: "Paris", description: null, popularity: 7, url: null, types: ["/location"] };
  expect(stampOf(item)).toBe(-9186951747968002948n);
  const { neo4j } = await pushed();
  await cypher(neo4j, "MATCH (mark:SixhopKb {name: $kb}) SET mark.format = 1, mark.version = '0123456789abcdef'");
  expect(readManifest(await locateKb(neo4j)).version).toBe("0123456789abcdef");
});
