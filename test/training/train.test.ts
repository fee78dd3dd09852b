import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { importFiles, update } from "../../importers/index.ts";
import { Linker, pack, train } from "../../src/index.ts";
import { sealBase } from "../../src/kb/base-files.ts";
import { KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import { readManifest } from "../../src/kb/manifest.ts";
import { weightsPath } from "../../src/kb/weights-file.ts";
import { WideFinder } from "../../src/linking/learned/wide-finder.ts";
import { pull, push } from "../../src/neo4j.ts";
import { locateKb } from "../../src/sources/source.ts";
import { ownLinks } from "../../src/training/own-links.ts";
import { file, fromLines, imported, kbOf, scratch, sixhop, toLines } from "../support/fixtures.ts";
import { newUrl } from "../support/neo4j.ts";
import { dump, page } from "../support/wiki.ts";

// Nothing in the KB tells these apart.
const ENTITIES = [
  { id: "db", name: "Atlas" },
  { id: "team", name: "Atlas" },
];
const CONTEXTS = [
  ["db", "A slow query made Atlas drop its replica"],
  ["team", "After standup we asked Atlas for a sprint review"],
  [null, "The statue shows Atlas with the heavens"],
];
const documentOf = ([entity, text], i = 0) => ({
  text: `${text} ${i}.`,
  mentions: [{ start: text.indexOf("Atlas"), end: text.indexOf("Atlas") + 5, entity }],
});
const LABELLED = Array.from({ length: 150 }, (_, i) => documentOf(CONTEXTS[i % 3] as [string, string], i));
const GOLD = CONTEXTS.map(([entity]) => entity);

async function answers(kb, documents = LABELLED.slice(0, 3)) {
  const linker = await Linker.open(kb);
  const results = await Promise.all(documents.map((document) => linker.link(document))).finally(() => linker.close());
  return results.map(({ mentions }) => mentions[0].entity);
}

async function trained() {
  const kb = await kbOf(ENTITIES);
  return { kb, report: await train(LABELLED, kb) };
}

test("labels teach which contexts go with each entity and with NIL, the same from the same seed", async () => {
  const { kb, report } = await trained();
  expect(report).toMatchObject({ isSaved: true, source: "labels", after: 1, version: readManifest(kb).version });
  expect(report.before).toBeLessThan(0.7);
  expect(await answers(kb)).toEqual(GOLD);
  expect((await trained()).report.version).toBe(report.version);
  expect((await train(LABELLED, await kbOf(ENTITIES), { seed: 2 })).version).not.toBe(report.version);
});

test("with an encoder too, and the command shows what it did", async () => {
  const kb = await kbOf(
    ENTITIES.map((entity) => ({ ...entity, description: "A thing." })),
    { encoder: undefined },
  );
  const stray = documentOf(["gone", "Atlas"]);
  const { stdout, stderr } = await sixhop([
    "train",
    file("d.jsonl", toLines([...LABELLED, stray])),
    "--dev",
    file("v.jsonl", toLines(LABELLED.slice(0, 12))),
    "--kb",
    kb,
  ]);
  expect(fromLines(stdout)).toMatchObject([{ isSaved: true, mentions: { training: 150, dev: 12 }, after: 1 }]);
  expect(stderr).toContain("labels whose id the KB lacks: 1, such as gone");
  expect(await answers(kb)).toEqual(GOLD);
});

test("worse weights are not saved, and a reset goes back to the package's", async () => {
  const { kb, report } = await trained();
  const swapped = LABELLED.map((document, i) => ({
    ...document,
    mentions: [{ ...document.mentions[0], entity: GOLD[(i + 1) % 3] }],
  }));
  expect(await train(swapped, kb, { dev: LABELLED.slice(0, 30) })).toMatchObject({
    isSaved: false,
    before: 1,
    version: report.version,
  });
  await train([], kb, { reset: true });
  expect(await answers(kb)).toEqual(await answers(await kbOf(ENTITIES)));
});

test("a few long documents are enough, and a pin does not hide its label", async () => {
  const text = CONTEXTS.map(([, line]) => `${line}.\n`)
    .join("")
    .repeat(20);
  const mentions = Array.from(text.matchAll(/Atlas/g), ({ index }, i) => ({
    start: index,
    end: index + 5,
    entity: GOLD[i % 3],
    pin: "db",
  }));
  const report = await train(
    [
      { text, mentions },
      { text, mentions },
    ],
    await kbOf(ENTITIES),
  );
  expect(report).toMatchObject({ isSaved: true, mentions: { training: 60, dev: 60 } });
  expect(report.after).toBeGreaterThan(0.6);
});

test("a type that is no path is refused with its line, and a table's encoding is not the other files'", async () => {
  const kb = await kbOf(ENTITIES);
  const typed = { text: "Atlas", mentions: [{ start: 0, end: 5, entity: null, types: "/person" }] };
  await expect(train([file("d.jsonl", toLines([LABELLED[0], typed]))], kb)).rejects.toThrow(
    "d.jsonl:2: mentions[0]: expected a list",
  );
  const accented = file(
    "e.jsonl",
    toLines([{ text: "é Atlas", mentions: [{ start: 2, end: 7, text: "Atlas", entity: "db" }] }]),
  );
  const options = { unlabelled: [file("u.csv", "text\nAtlas\n")], encoding: "windows-1252" };
  await expect(train([accented], kb, options)).rejects.toThrow("too few examples");
});

test("too little to learn from is refused", async () => {
  const kb = await kbOf(ENTITIES);
  await expect(train(LABELLED.slice(0, 30), kb)).rejects.toThrow("too few examples: expected 50 labelled mentions");
  await expect(train([], kb)).rejects.toThrow("no linked paragraphs of its own");
  await expect(train([], kb, { unlabelled: [{ text: "Nothing here." }] })).rejects.toThrow("unambiguous names");
  await expect(train([file("d.jsonl", '{"text":"a"}\n{oops')], kb)).rejects.toThrow("d.jsonl:2");
});

test("weights outlive an update and an import, and travel in packs and through Neo4j", async () => {
  const { kb } = await trained();
  const [packed, neo4j, pulled] = [join(scratch(), "kb.pack"), newUrl(), join(scratch(), "kb")];
  await update([{ id: "x", name: "Other" }], kb);
  await importFiles([file("e.jsonl", toLines(ENTITIES))], kb, { encoder: "none" });
  await pack(kb, packed);
  await push(kb, { neo4j });
  await pull(pulled, { neo4j });
  for (const source of [kb, packed, neo4j, pulled]) {
    expect(await answers(source)).toEqual(GOLD);
    expect(readManifest(await locateKb(source)).version).toBe(readManifest(kb).version);
  }
});

test("a KB in Neo4j is trained there, and keeps that through an import and an untrained push", async () => {
  const [kb, neo4j] = [await kbOf(ENTITIES), newUrl()];
  await push(kb, { neo4j });
  await train(LABELLED, neo4j);
  await expect(push(kb, { neo4j })).rejects.toThrow("has trained weights that this KB lacks");
  await importFiles([file("e.jsonl", toLines(ENTITIES))], neo4j, { encoder: "none" });
  await pull(kb, { neo4j });
  expect(await answers(kb)).toEqual(GOLD);
});

test("a name's uses tell apart more senses than the first stage could guess", async () => {
  const ids = Array.from({ length: 20 }, (_, i) => `s${i}`);
  const documents = Array.from({ length: 160 }, (_, i) =>
    documentOf([ids[i % 20], `Atlas is about topic${i % 20}, we hear`], 1000 + i),
  );
  const kb = await kbOf(ids.map((id) => ({ id, name: "Atlas" })));
  await train(documents.slice(0, 120), kb, { dev: documents.slice(120, 140) });
  expect(await answers(kb, documents.slice(140))).toEqual(ids);
});

test("weights of a newer format are refused", async () => {
  const { kb } = await trained();
  const path = weightsPath(kb, readManifest(kb))!;
  writeFileSync(path, readFileSync(path, "utf8").replace(/"format":\d+/, '"format":9'));
  await sealBase(join(path, ".."));
  await expect(answers(kb)).rejects.toThrow("has weights format 9");
});

const WIKI = dump([
  ...Array.from({ length: 120 }, (_, i) =>
    page(`Topic ${i}`, `'''Topic ${i}''' is close to [[Topic ${(i + 1) % 120}|the ${i}th link]], and lies in [[Hub]].`),
  ),
  page("Hub", "A place."),
]);

test("a wiki's own links are examples, each blind to its own page", async () => {
  const { directory } = await imported([file("w.xml", WIKI)]);
  await KnowledgeBase.using(directory, (kb) => {
    const [{ text, mentions, blindfold }] = ownLinks(kb).find(([{ text }]) => text.startsWith("Topic 7 "))!;
    expect(mentions.map(({ start, end, entity }) => `${text.slice(start, end)}>${entity}`)).toEqual([
      "the 7th link>Topic_8",
      "Hub>Hub",
    ]);
    const finder = new WideFinder(kb);
    expect(finder.find("the 7th link", blindfold!)).toEqual([]);
    expect(finder.find("Hub", blindfold!)).toMatchObject([{ evidence: { links: 119 }, popularity: 119, anchors: 119 }]);
    expect(blindfold?.page).toBe(kb.entityById("Topic_7")?.number);
  });
  expect(await train([], directory)).toMatchObject({ source: "own links", mentions: { training: 206, dev: 34 } });
  await pack(directory, join(directory, "..", "kb.pack"));
  expect(readManifest(await locateKb(join(directory, "..", "kb.pack"))).parts?.passages).toBeUndefined();
});

test("unlabelled documents teach whom a short name means", async () => {
  const people = ["Anna Quill", "Bert Quill", "Carl Quill", "Dora Vance", "Emil Vance"];
  const kb = await kbOf(people.map((name) => ({ id: name, name })));
  const unlabelled = Array.from({ length: 90 }, (_, i) => ({
    text: `On day ${i}, the budget was signed by Carl Quill and sent to Emil Vance.`,
  }));
  const short = [{ text: "The budget was signed by Quill.", mentions: [{ start: 25, end: 30, entity: null }] }];
  expect(await answers(kb, short)).not.toEqual(["Carl Quill"]);
  expect(await train([], kb, { unlabelled })).toMatchObject({ source: "unlabelled", isSaved: true, after: 1 });
  expect(await answers(kb, short)).toEqual(["Carl Quill"]);
});
