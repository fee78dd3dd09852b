import { gzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { contents, file, imported, kbOf, senses, toLines } from "../support/fixtures.ts";

const PARIS = {
  id: "Q90",
  name: "Paris",
  description: "Capital of France.",
  types: ["/location/city"],
  links: ["Q142"],
  popularity: 5400,
  url: "https://wiki.example/Paris",
};
const LINES = toLines([
  { ...PARIS, aliases: ["City of Light", { text: "Paris, France", count: 12 }] },
  { id: "Q142", name: "France" },
]);

test("every field of an entity is kept, and in-links stand in for popularity", async () => {
  const { directory, manifest } = await imported([file("e.jsonl", LINES)]);
  const entities = await contents(directory);
  expect(entities.get("Q90")).toEqual(PARIS);
  expect(entities.get("Q142")).toMatchObject({ description: "", popularity: 1, links: [] });
  expect(await senses(directory, "paris france")).toEqual({ Q90: 12 });
  expect(manifest.counts).toEqual({ entities: 2, descriptions: 1, aliases: 4, links: 1 });
});

test("a file gives the same KB however it was saved", async () => {
  const saved = [
    `\ufeff${LINES}`,
    LINES.replaceAll("\n", "\r\n"),
    `\n \n${LINES}\n\n`,
    LINES.trimEnd(),
    gzipSync(LINES),
  ];
  const { manifest } = await imported([file("e.jsonl", LINES)]);
  for (const content of saved) expect((await imported([file("export.dat", content)])).manifest).toEqual(manifest);
});

test("any text is an ordinary id, name and description", async () => {
  const text = fc.string({ unit: "binary", minLength: 1 }).filter((name) => name === name.trim());
  const ids = [
    "__proto__",
    "constructor",
    "007",
    "7",
    "'; DROP TABLE pages; --",
    "a\0b",
    "a\0",
    ...(await fc.sample(text, { numRuns: 300 })),
  ];
  const entities = [...new Set(ids)].map((id, i, all) => ({
    id,
    name: id,
    description: id,
    links: [all[(i + 1) % all.length]],
  }));
  const kb = await kbOf(entities);
  const stored = await contents(kb);
  expect(entities.map(({ id }) => stored.get(id))).toMatchObject(entities);
  expect(await senses(kb, "007")).toEqual({ "007": 0 });
});

test("what is left out is counted, with examples", async () => {
  const entities = [
    { id: "a", name: "First", aliases: ["Gone"], links: ["b"] },
    { id: "b", name: "Bee", links: ["nobody", "a", "a", "b"], aliases: ["x".repeat(3000)], colour: "red" },
    { id: "a", name: "Second" },
  ];
  const { directory, omissions, manifest } = await imported([file("e.jsonl", toLines(entities))]);
  expect(omissions).toEqual([
    { reason: "fields that an entity does not have", count: 1, examples: ["colour"] },
    { reason: expect.stringContaining("same id"), count: 1, examples: [expect.stringMatching(/^a at .*e\.jsonl:1$/)] },
    { reason: "links whose target is no entity", count: 1, examples: ["b → nobody"] },
    { reason: expect.stringContaining("over 1900 bytes"), count: 1, examples: [expect.stringContaining("xxx")] },
  ]);
  expect(manifest.counts.links).toBe(1);
  expect([await senses(directory, "Gone"), await senses(directory, "Second")]).toEqual([{}, { a: 0 }]);
});

test("oversized fields are counted, with their lines", async () => {
  const huge = "x".repeat(600_000);
  const entities = [
    { id: huge, name: "A" },
    { id: "b", name: "B", description: huge, url: huge, aliases: [huge] },
  ];
  const { directory, omissions } = await imported([file("e.jsonl", toLines(entities))]);
  expect(omissions.map(({ count, examples }) => `${count} ${examples[0].slice(-3)}`)).toEqual([
    "1 l:1",
    "1 l:2",
    "1 l:2",
    '1 xx"',
  ]);
  expect((await contents(directory)).get("b")).toMatchObject({ description: huge.slice(0, 500_000), url: null });
});

test.each([
  ['{"id":"b"}', "e.jsonl:3: name: expected string, but it is missing"],
  ['{"id":"b","name":"B","links":"a"}', "e.jsonl:3: links: expected array"],
  ['{"id":"b","name":"B","aliases":[{"text":"b","count":-1}]}', "e.jsonl:3: aliases[0]"],
  ["id,name", "e.jsonl:3: expected one JSON object on each line"],
  [Buffer.from('{"id":"b","name":"Café"}', "latin1"), "e.jsonl:3: not UTF-8"],
])("a bad line is named with its cause (%#)", async (line, message) => {
  await expect(imported([file("e.jsonl", Buffer.concat([Buffer.from(LINES), Buffer.from(line)]))])).rejects.toThrow(
    message,
  );
});

test.each([
  ["", "the file is empty"],
  ["Dear all,\nhello", 'e.jsonl:1: expected JSON objects or MediaWiki XML, found "Dear'],
  [Buffer.from(`\ufeff${LINES}`, "utf16le"), "not UTF-8"],
  [gzipSync(LINES).subarray(0, 60), "the file is cut short"],
])("a file of another kind is named with its cause (%#)", async (content, message) => {
  await expect(imported([file("e.jsonl", content)])).rejects.toThrow(message);
});

test("with allowPartial, a file that ends within a line gives the lines before it", async () => {
  const { manifest, omissions } = await imported([file("e.jsonl", `${LINES}{"id":"b","na`)], { allowPartial: true });
  expect([manifest.counts.entities, omissions.length]).toEqual([2, 1]);
});

test("the language chooses the encoder", async () => {
  const chosen = async (name, language?) => {
    const { manifest } = await imported([file("e.jsonl", toLines([{ id: "1", name }]))], {
      encoder: undefined,
      language,
    });
    return `${manifest.language} ${manifest.encoder}`;
  };
  expect(await chosen("Paris")).toBe("en sentence-transformers/all-MiniLM-L6-v2");
  expect(await chosen("巴黎")).toBe("zh google-bert/bert-base-chinese");
  expect(await chosen("Paris", "fr-CA")).toBe("fr sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2");
});
