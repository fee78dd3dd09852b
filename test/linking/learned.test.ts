import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { embed, Linker } from "../../src/index.ts";
import { placeInRegion } from "../../src/text/rewordings.ts";
import { exampleLines, file, fromLines, kbOf, scratch, sixhop, toLines } from "../support/fixtures.ts";

const named = (...names) => names.map((name) => ({ id: name, name }));
const ENTITIES = [
  ...exampleLines("en/entities.jsonl"),
  ...named(
    "Zürich",
    "New York",
    "New York Times",
    "1984",
    "Time",
    "Angela Merkel",
    "World Health Organization",
    "Initech Inc.",
    "Bank of Jordan",
  ),
  ...named("Germany", "Leeds United F.C.", "Springfield, Illinois", "Ludwig van Beethoven", "John Fitzgerald Kennedy"),
  ...named("Portland, Oregon", "Portland, Maine", "North Korea", "US Open", "United States Department of Agriculture"),
  { id: "Salem 1", name: "Salem", description: "Salem is the capital of Oregon." },
  { id: "Salem 2", name: "Salem", description: "Salem is a city in Massachusetts." },
  { id: "Light Company", name: "Light Company", types: ["/work/show"] },
  { id: "Phil Jackson", name: "Phil Jackson", types: ["/person"] },
  { id: "Michael Jackson", name: "Michael Jackson", types: ["/person"], popularity: 500 },
  { id: "Concord", name: "Concord", description: "Concord is the capital of New Hampshire." },
  { id: "Sport Boys", name: "Sport Boys", description: "Sport Boys Association (SBA) is a football club." },
  { id: "people", name: "Human Resources", aliases: ["HR"] },
  { id: "infarction", name: "myocardial infarction", aliases: ["heart attack"] },
];

let kb: string;
let english: Linker;
let chinese: Linker;

beforeAll(async () => {
  kb = await kbOf(ENTITIES, { encoder: undefined });
  english = await Linker.open(kb);
  chinese = await Linker.open(await kbOf(exampleLines("zh/entities.jsonl")));
});

afterAll(() => Promise.all([english.close(), chinese.close()]));

test.each([
  ["Springfield", "Springfield, Illinois"],
  ["Beethoven", "Ludwig van Beethoven"],
  ["John Kennedy", "John Fitzgerald Kennedy"],
  ["Leeds", "Leeds United F.C."],
  ["W.H.O.", "World Health Organization"],
  ["SBA", "Sport Boys"],
  ["Initech Corp", "Initech Inc."],
  ["Germans", "Germany"],
  ["French", "France"],
  ["heart attacks", "infarction"],
  ["Angela Merkle", "Angela Merkel"],
  ["Indonisia", "Indonesia"],
])("%s has the candidate %s", async (text, entity) => {
  const { mentions } = await english.link(
    { text, mentions: [{ start: 0, end: text.length }] },
    { profile: "fast", topK: 30 },
  );
  expect(mentions[0].ranking?.map((candidate) => candidate.entity)).toContain(entity);
});

test.each([
  ["Portland, Ore.", "Portland, Oregon"],
  ["Portland, Me.", "Portland, Maine"],
  ["Concord, N.H.", "Concord"],
  ["Concord, Calif.", null],
  ["U.S. Agriculture Department", "United States Department of Agriculture"],
  ["General Dallas", null],
  ["Salem, Mass.", "Salem 2"],
  ["Salem, Ore.", "Salem 1"],
  ["General Light Company", null],
  ["Merkel, Angela", "Angela Merkel"],
  ["N. Korea", "North Korea"],
  ["U.S. Open", "US Open"],
  ["Chancellor Angela Merkel", "Angela Merkel"],
])("%s is reworded to reach %s", async (name, entity) => {
  const { mentions } = await english.link(
    { text: `${name} was in the news.`, mentions: [{ start: 0, end: name.length }] },
    { profile: "fast" },
  );
  expect(mentions[0].entity).toBe(entity);
});

test("one initial is no region", () => {
  expect(["Concord, N.", "Concord, N.H."].map((name) => placeInRegion(name)?.[0])).toEqual([undefined, "Concord"]);
});

test("a surname after a title follows its owner", async () => {
  const mentions = [
    { start: 0, end: 12 },
    { start: 20, end: 31 },
  ];
  const linked = await english.link({ text: "Phil Jackson spoke. Mr. Jackson left.", mentions }, { profile: "fast" });
  expect(linked.mentions.map(({ entity }) => entity)).toEqual(["Phil Jackson", "Phil Jackson"]);
});

describe.each(["fast", "balanced"] as const)("with %s", (profile) => {
  const found = async (text, linker = english) =>
    (await linker.link(text, { profile })).mentions.map(
      ({ start, end, entity }) => `${text.slice(start, end)}>${entity}`,
    );

  test.each([
    ["", []],
    ["Dallas\tDallas\r\nDallas. We like Dallas  ", Array(4).fill("Dallas>Dallas")],
    ["😀𠮷 e\u0301 in Dallas", ["Dallas>Dallas"]],
    ["She reads the New York Times in New York.", ["New York Times>New York Times", "New York>New York"]],
    ["It was 1984, and we had no time for 12 of them.", []],
    ["We saw Mercury (planet) and Venus (at dusk).", ["Mercury (planet)>Mercury_planet", "Venus>Venus"]],
    ["He had a heart attack in Dallas.", ["heart attack>infarction", "Dallas>Dallas"]],
    ["Angela Merkel spoke first. Then Merkel left.", ["Angela Merkel>Angela Merkel", "Merkel>Angela Merkel"]],
    [
      "The World Health Organization (WHO) knows who came.",
      ["World Health Organization>World Health Organization", "WHO>World Health Organization"],
    ],
    ["We hired Dallas Logistics Ltd to move it.", ["Dallas Logistics Ltd>null"]],
    ["Shares of Petra Systems Inc. fell, as Petra sold few routers.", ["Petra Systems Inc.>null", "Petra>null"]],
    ["We met Priya Raman in Jakarta, where Raman lives.", ["Priya Raman>null", "Jakarta>Jakarta", "Raman>null"]],
    [
      "Angela Merkel called. Mr. Sauer and Dr. Merkel came. Later Merkel left.",
      ["Angela Merkel>Angela Merkel", "Sauer>null", "Merkel>Angela Merkel", "Merkel>Angela Merkel"],
    ],
    ["We took the Dallas-Chicago flight. Ask Oracle about it.", ["Dallas>Dallas", "Chicago>Chicago", "Oracle>Oracle"]],
    ["Call Initech tomorrow. Ask Priya about it.", ["Initech>Initech Inc.", "Priya>null"]],
    ["See https://oracle.com/Dallas or write to angela.merkel@Chicago.org about Jakarta.", ["Jakarta>Jakarta"]],
    ["We asked Initech Corp to pay, and told HR.", ["Initech Corp>Initech Inc.", "HR>people"]],
    ["Meeting With Human Resources About Budget", ["Human Resources>people"]],
    ["Mercury is a toxic liquid metal.", ["Mercury>Mercury_element"]],
    ["Mercury was a singer with a great voice.", ["Mercury>Freddie_Mercury"]],
    ["No planet is smaller than Mercury, or has a shorter orbit.", ["Mercury>Mercury_planet"]],
    ["Jordan led the Bulls.", ["Jordan>Michael_Jordan", "Bulls>Chicago_Bulls"]],
  ])("in English: %j", async (text, mentions) => {
    expect(await found(text)).toEqual(mentions);
  });

  test.each(["zurich", "ZÜRICH", "Ｚｕｒｉｃｈ", "Zu\u0308rich"])(
    "%s is Zürich, also with a possessive",
    async (text) => {
      expect(await found(`We swam in ${text}'s lake.`)).toEqual([`${text}>Zürich`]);
    },
  );

  test("Chinese links unsegmented, in either script", async () => {
    expect(await found("杜甫和李白都在長安写过诗", chinese)).toEqual(["杜甫>杜甫", "李白>李白", "長安>长安"]);
    expect(await found("李榮浩唱了《李白》", chinese)).toEqual(["李榮浩>李荣浩", "李白>李白_歌曲"]);
  });

  test("a doubled character makes a longer Chinese name, unless it begins a word", async () => {
    expect(await found("杜甫甫是新来的实习生", chinese)).toEqual(["杜甫甫>null"]);
    expect(await found("李白白天写诗", chinese)).toEqual(["李白>李白"]);
  });

  test("found mentions never overlap or leave a bracket open, and trailing space changes nothing", async () => {
    const pieces = [
      "New",
      "York",
      "Times",
      "Mercury",
      "planet",
      "Acme",
      "Inc",
      "of",
      "李白",
      " ",
      " ",
      " ",
      ", ",
      "(",
      ")",
      ".",
      "\n",
      "😀",
      "\u0301",
      "\ud800",
    ];
    await fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: "max" }), async (text) => {
        const { mentions } = await english.link(text, { profile });
        expect(mentions.filter(({ start }, i) => start < (mentions[i - 1]?.end ?? 0))).toEqual([]);
        expect(mentions.filter((mention) => mention.text.split("(").length !== mention.text.split(")").length)).toEqual(
          [],
        );
        expect((await english.link(`${text} \n`, { profile })).mentions).toEqual(mentions);
      }),
    );
  });

  test("a document of 100,000 characters links throughout", async () => {
    const { mentions } = await english.link("Mercury sang with Queen at Wembley, and all was well. ".repeat(1900), {
      profile,
    });
    expect([mentions.length, new Set(mentions.map(({ entity }) => entity)).size]).toEqual([5700, 3]);
  });
});

test("a pin is certain and supports the others, and given candidates replace the KB's", async () => {
  const text = "Jordan and they won.";
  const link = async (...mentions) => (await english.link({ text, mentions })).mentions;
  expect(await link({ start: 0, end: 6 }, { start: 11, end: 15, pin: "Chicago_Bulls" })).toMatchObject([
    { entity: "Michael_Jordan" },
    { entity: "Chicago_Bulls", score: 1 },
  ]);
  expect(await link({ start: 0, end: 6, candidates: ["Michael_Jordan", "Troy", "?"] })).toMatchObject([
    { entity: "Michael_Jordan", unknownCandidates: ["?"] },
  ]);
});

test("minScore makes NIL of the links below it", async () => {
  const text = "We saw Paris and Chicago.";
  const { mentions } = await english.link(text);
  const minScore = Math.max(...mentions.map(({ score }) => score));
  const kept = (await english.link(text, { minScore })).mentions.map(({ entity }) => entity);
  expect(kept).toEqual(mentions[0].score === minScore ? ["Paris", null] : [null, "Chicago"]);
  await expect(english.link(text, { minScore: 2 })).rejects.toThrow("minScore");
});

test("explain gives the signals and the paths, and changes no link", async () => {
  // With more to go by, the first stage is sure, and the later signals are never measured.
  const text = "Mercury and Queen.";
  const { mentions } = await english.link(text, { explain: true });
  expect(mentions).toMatchObject((await english.link(text)).mentions);
  expect(mentions[0].ranking?.[0].signals).toMatchObject({
    prior: expect.any(Number),
    context: expect.any(Number),
    importance: expect.any(Number),
  });
  expect(mentions[0].support?.[0]).toMatchObject({ entity: "Queen_band", forward: ["Freddie_Mercury", "Queen_band"] });
});

test("a result depends on neither its batch, the threads nor the vector cache", async () => {
  const texts = [
    "We saw Paris.",
    "Mercury is hot.",
    "Java is big, said Jordan.",
    ...exampleLines("en/documents.jsonl").map(({ text }) => text),
  ];
  const documents = Array.from({ length: 600 }, (_, id) => ({ id, text: texts[id % texts.length] }));
  const run = async (some, threads) =>
    fromLines(
      (await sixhop(["link", file("d.jsonl", toLines(some)), "--kb", own, "--explain", "--threads", threads])).stdout,
    );
  // Descriptions that no other test has, so that the first run finds no vector.
  const own = await kbOf(
    ENTITIES.map((entity) => ({ ...entity, description: `${entity.description} It is so.` })),
    { encoder: undefined },
  );
  const cold = await run(documents, "2");
  expect(cold.some(({ mentions }) => "denseNear" in mentions[0].ranking[0].signals)).toBe(true);
  const { computed, entities } = await embed(own);
  expect([computed > 0, computed < entities, (await embed(own)).computed]).toEqual([true, true, 0]);
  expect((await run(documents.slice(0, 13).reverse(), "1")).reverse()).toEqual(cold.slice(0, 13));
});

test("without a network or a model, the error says what to do, and fast needs neither", async () => {
  const env = { HF_HUB_OFFLINE: "1", SIXHOP_CACHE: join(scratch(), "cache") };
  const link = (...flags) => sixhop(["link", "--kb", kb, "--text", "We saw Dallas.", ...flags], { env });
  expect((await link()).stderr).toMatch(/--profile fast.*--encoder FOLDER/);
  expect(await link("--profile", "fast")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('"entity":"Dallas"'),
  });
});
