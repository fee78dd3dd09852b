import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { UNREACHED } from "../../src/graph/path-kernel.ts";
import { InputError, Linker } from "../../src/index.ts";
import { pathRelatedness } from "../../src/linking/candidate-graph.ts";
import { example, exampleLines, imported, kbOf, openBsaed } from "../support/fixtures.ts";

const entitiesOf = ({ mentions }) => mentions.map(({ entity }) => entity);

/** A document from text in which each `[name]` is a mention, with the fields at its position. */
function marked(template, ...fields) {
  const mentions = [...template.matchAll(/\[(.*?)\]/g)].map(({ 1: name, index }, i) => ({
    start: index - 2 * i,
    end: index - 2 * i + name.length,
    ...fields[i],
  }));
  return { text: template.replace(/[[\]]/g, ""), mentions };
}

describe.each([
  ["en", "none", "Mercury is a toxic liquid metal.", "Mercury_element"],
  ["en", undefined, "Mercury is a toxic liquid metal.", "Mercury_element"],
  ["zh", "none", "这种水果味道酸甜，苹果可以榨汁。", "苹果_水果"],
  ["zh", undefined, "这种水果味道酸甜，苹果可以榨汁。", "苹果_水果"],
])("the %s examples, with the encoder %s", (language, encoder, lone, meant) => {
  let linker: Linker;
  beforeAll(async () => {
    linker = await openBsaed((await imported([example(`${language}/entities.jsonl`)], { encoder })).directory);
  });
  afterAll(() => linker.close());

  test("link as labelled, with their spans and from raw text", async () => {
    for (const { text, mentions } of exampleLines(`${language}/documents.jsonl`)) {
      const spans = mentions.map(({ start, end }) => ({ start, end }));
      expect((await linker.link({ text, mentions: spans })).mentions).toMatchObject(mentions);
      expect((await linker.link(text)).mentions).toMatchObject(mentions.filter(({ entity }) => entity !== null));
    }
  });

  test("with one mention, the context overrules the prior", async () => {
    expect(entitiesOf(await linker.link(lone))).toEqual([meant]);
    expect(entitiesOf(await linker.link(lone, { profile: "prior" }))).not.toEqual([meant]);
  });
});

test("RePath averages the two directions, and is 0 past the bound", () => {
  expect(pathRelatedness(0, 0, 2)).toBe(1);
  expect(pathRelatedness(1, 3, 2)).toBeCloseTo(Math.exp(-2));
  expect(pathRelatedness(1, UNREACHED, 1)).toBeCloseTo(Math.exp(-3));
  expect(pathRelatedness(6, UNREACHED, 1)).toBe(0);
});

test("context chooses among more namesakes than the usual 30 candidates", async () => {
  const namesakes = Array.from({ length: 60 }, (_, i) => ({
    id: `s${i}`,
    name: "Springfield",
    description: "A town.",
  }));
  const linker = await openBsaed(await kbOf([...namesakes, { id: "z", name: "Springfield", description: "A rifle." }]));
  expect(entitiesOf(await linker.link("He loaded the rifle, a Springfield."))).toEqual(["z"]);
  await linker.close();
});

describe("on a KB of names and links alone", () => {
  let linker: Linker;
  beforeAll(async () => {
    const twin = (id, count, links) => ({
      id,
      name: "Twin",
      aliases: [{ text: "Twin", count }],
      links,
      types: ["/a/b"],
    });
    linker = await openBsaed(
      await kbOf([
        twin("common", 9, ["x"]),
        twin("rare", 4, ["constructor"]),
        { id: "constructor", name: "Bridge", links: ["friend"] },
        { id: "friend", name: "Zorbo", links: ["rare"] },
        { id: "x", name: "Xeno", links: ["common"] },
      ]),
    );
  });
  afterAll(() => linker.close());

  test("paths overrule the prior, and are shown in both directions", async () => {
    expect(entitiesOf(await linker.link(marked("[Twin]")))).toEqual(["common"]);
    const [twin] = (await linker.link(marked("[Twin] [Zorbo]"), { explain: true })).mentions;
    expect(twin).toMatchObject({ entity: "rare", types: ["/a", "/a/b"] });
    expect(twin.ranking!.map(({ entity, signals }) => [entity, ...Object.keys(signals!)].join())).toEqual([
      "rare,prior,importance,context",
      "common,prior,importance,context",
    ]);
    expect(twin.support).toMatchObject([
      { mention: "Zorbo", forward: ["rare", "constructor", "friend"], backward: ["friend", "rare"] },
    ]);
    expect(twin.support![0].weight).toBeCloseTo(0.4 * Math.exp(-1), 3);
  });

  test("topK lists the runners-up, and neither it nor explain changes a link", async () => {
    const document = marked("[Twin] [Zorbo]");
    const plain = await linker.link(document);
    expect(plain.mentions[0]).not.toHaveProperty("ranking");
    expect(await linker.link(document, { explain: true })).toMatchObject(plain);
    const { ranking } = (await linker.link(document, { topK: 5 })).mentions[0];
    expect(ranking![0].score + ranking![1].score).toBeCloseTo(1, 3);
    expect((await linker.link(document, { topK: 1 })).mentions[0].ranking).toEqual(ranking!.slice(0, 1));
  });

  test("a pin fixes its link and supports the others, from far away too", async () => {
    expect(entitiesOf(await linker.link(marked("[Twin] [Zorbo]", { pin: "common" })))).toEqual(["common", "friend"]);
    const far = marked(`[Twin] ${"filler ".repeat(3000)} [someone]`, {}, { pin: "friend" });
    expect(entitiesOf(await linker.link(far))).toEqual(["rare", "friend"]);
    expect(entitiesOf(await linker.link({ ...far, mentions: far.mentions.slice(1) }, { detect: true }))).toEqual([
      "rare",
      "friend",
    ]);
    await expect(linker.link(marked("[Twin]", { pin: "nobody" }))).rejects.toThrow(InputError);
  });

  test("a confident link carries into later windows", async () => {
    expect(entitiesOf(await linker.link(marked(`[Zorbo] ${"filler ".repeat(3000)} [Twin]`)))).toEqual([
      "friend",
      "rare",
    ]);
  });

  test("given candidates replace the aliases, in any order", async () => {
    const link = async (candidates) => (await linker.link(marked("[Twin]", { candidates }))).mentions[0];
    expect((await link(["x", "friend"])).entity).toBe((await link(["friend", "x"])).entity);
    expect(await link(["ghost", "x"])).toMatchObject({ entity: "x", unknownCandidates: ["ghost"] });
    expect(await link([])).toMatchObject({ entity: null, name: null, types: [] });
  });

  test("given mentions keep their order and fields, and gold labels are not read", async () => {
    const { text, mentions } = marked("[Twin] [Xeno]", { entity: "rare", note: "mine" });
    expect(await linker.link({ source: "wire", text, mentions: mentions.toReversed() })).toMatchObject({
      source: "wire",
      mentions: [{ entity: "x" }, { entity: "common", note: "mine" }],
    });
    expect((await linker.link({ text, mentions: [] })).mentions).toEqual([]);
  });

  test.each([
    [{ start: 2, end: 2 }, "mentions[0]: expected an end after its start"],
    [{ start: 0, end: 9 }, "mentions[0]: it ends past the end of the text"],
    [{ start: 1, end: 4 }, "mentions[0]: it splits a character in two"],
    [{ start: 2, end: 5, text: "Twin" }, 'mentions[0]: expected "Twin" at its offsets, found "Twi"'],
    [{ start: -1, end: 2 }, "mentions[0].start: "],
  ])("a bad mention is refused: %j", async (mention, message) => {
    await expect(linker.link({ text: "😀Twin", mentions: [mention] })).rejects.toThrow(message);
  });

  test("an unknown option, and a text past the limit, are refused", async () => {
    await expect(linker.link("Twin", { topk: 2 } as never)).rejects.toThrow('Unrecognized key: "topk"');
    await expect(linker.link("x".repeat(10_000_001))).rejects.toThrow("over the limit");
  });
});
