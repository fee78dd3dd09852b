import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { Linker } from "../../src/index.ts";
import { example, fromLines, imported, kbOf, sixhop } from "../support/fixtures.ts";

const TEXT = "The novelist Marta Quillfeather was born in Paris, and later moved to the small town of Eldenbrook.";
const spansOf = (text, ...names) =>
  names.map((name) => ({ start: text.indexOf(name), end: text.indexOf(name) + name.length }));
const DOCUMENT = { text: TEXT, mentions: spansOf(TEXT, "Marta Quillfeather", "Paris", "Eldenbrook") };

let kb, linker;
beforeAll(async () => {
  kb = (await imported([example("en/entities.jsonl")], { encoder: undefined })).directory;
  linker = await Linker.open(kb, { threads: 1 });
});
afterAll(() => linker.close());

const kept = async (options, on = linker) => (await on.link(DOCUMENT, options)).mentions.map(({ text }) => text);

test("a NIL has the types that its context implies, and a link those of its entity", async () => {
  expect((await linker.link(DOCUMENT)).mentions).toMatchObject([
    { entity: null, types: expect.arrayContaining(["/person"]) },
    { entity: "Paris", types: ["/location", "/location/city"] },
    { entity: null, types: expect.arrayContaining(["/location"]) },
  ]);
  expect((await linker.link(DOCUMENT, { profile: "fast" })).mentions[0].types).toEqual([]);
});

test("so has a link that scores too little, and every repeat of a name", async () => {
  const text = "Then Marta Quillfeather smiled and took her coat. ".repeat(200);
  const mentions = Array.from(text.matchAll(/Marta \w+/g), ({ 0: name, index }) => ({
    start: index,
    end: index + name.length,
  }));
  expect(new Set((await linker.link({ text, mentions })).mentions.map(({ types }) => types[0]))).toEqual(
    new Set(["/person"]),
  );
  const { mentions: doubted } = await linker.link(DOCUMENT, { minScore: 1 });
  expect(doubted[1]).toMatchObject({ entity: null, types: expect.arrayContaining(["/location"]) });
});

test("`types` keeps the mentions under them, in any profile and letter case", async () => {
  expect(await kept({ types: ["/location"] })).toEqual(["Paris", "Eldenbrook"]);
  expect(await kept({ types: ["Person", "/event"], profile: "fast" })).toEqual(["Marta Quillfeather"]);
  expect(await kept({ types: ["/loc"] })).toEqual([]);
  await expect(kept({ types: [] })).rejects.toThrow("types");
  const { stdout, stderr } = await sixhop(["link", "--kb", kb, "--text", TEXT, "--types", "/person, /event"]);
  expect(stderr).toContain("no mention is under /event;");
  expect(fromLines(stdout)[0].mentions).toMatchObject([{ text: "Marta Quillfeather" }]);
});

test("where the KB has no types, the context's count for `types`", async () => {
  const bare = await Linker.open(await kbOf([{ id: "p", name: "Paris" }], { encoder: undefined }), { threads: 1 });
  expect(await kept({ types: ["/location"] }, bare).finally(() => bare.close())).toEqual(["Paris", "Eldenbrook"]);
});

test("a type that lacks its slash is matched all the same", async () => {
  const own = await Linker.open(await kbOf([{ id: "p", name: "Paris", types: ["customer"] }]), { threads: 1 });
  expect(await kept({ types: ["/customer"] }, own).finally(() => own.close())).toEqual(["Paris"]);
});

test("Chinese NIL mentions are typed too", async () => {
  const text = "著名作家林岚峻昨天在北京出席了新书发布会。";
  const chinese = await Linker.open((await imported([example("zh/entities.jsonl")], { encoder: undefined })).directory);
  const { mentions } = await chinese
    .link({ text, mentions: spansOf(text, "林岚峻") }, { types: ["/person"] })
    .finally(() => chinese.close());
  expect(mentions).toMatchObject([{ entity: null, types: ["/人"] }]);
});
