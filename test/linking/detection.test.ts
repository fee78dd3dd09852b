import { afterAll, beforeAll, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { Linker } from "../../src/index.ts";
import { exampleLines, kbOf, openBsaed } from "../support/fixtures.ts";

const named = (...names) => names.map((name) => ({ id: name, name }));
let english: Linker;
let chinese: Linker;

beforeAll(async () => {
  const more = named(
    "Zürich",
    "New York",
    "New York Times",
    "1984",
    "It (novel)",
    "Don",
    "Time",
    "Apple",
    "Yahoo!",
    "Angela Merkel",
    "World Health Organization",
    "The Beatles",
  );
  const counted = {
    id: "Engine",
    name: "Engine",
    aliases: [
      { text: "engine", count: 30, occurrences: 100 },
      { text: "widget", count: 2, occurrences: 5000 },
    ],
  };
  english = await openBsaed(await kbOf([...exampleLines("en/entities.jsonl"), ...more, counted]));
  chinese = await openBsaed(
    await kbOf([...exampleLines("zh/entities.jsonl"), ...named("王维", "京", "臺灣", "「八一」起义")]),
  );
});

afterAll(() => Promise.all([english.close(), chinese.close()]));

const found = async (linker, text) =>
  (await linker.link(text)).mentions.map((mention) => `${text.slice(mention.start, mention.end)}>${mention.entity}`);

test.each([
  ["", []],
  ["Dallas\tDallas\r\nDallas. Dallas  ", Array(4).fill("Dallas>Dallas")],
  ["😀𠮷 e\u0301 Dallas", ["Dallas>Dallas"]],
  [
    "zurich, ZÜRICH, Ｚｕｒｉｃｈ and Zu\u0308rich's lake",
    ["zurich", "ZÜRICH", "Ｚｕｒｉｃｈ", "Zu\u0308rich"].map((text) => `${text}>Zürich`),
  ],
  ["She reads the New York Times in New York.", ["New York Times>New York Times", "New York>New York"]],
  ["All was new. York was not.", []],
  ["It was 1984. Don't waste time on an apple.", []],
  ["Apple was on the cover of Time.", ["Apple>Apple", "Time>Time"]],
  [
    "See Mercury (planet), Yahoo! and the U.S. today",
    ["Mercury (planet)>Mercury_planet", "Yahoo!>Yahoo!", "U.S.>United_States"],
  ],
  ["Venus (or Mercury (planet Earth is next))", ["Venus>Venus", "Mercury>Mercury_planet"]],
  ["I saw the Beatles write C++ code.", ["the Beatles>The Beatles", "C++>Cpp"]],
  ["Merkel, or Angela Merkel. Then Merkel left.", ["Angela Merkel>Angela Merkel", "Merkel>Angela Merkel"]],
  [
    "The World Health Organization (WHO) knows who",
    ["World Health Organization>World Health Organization", "WHO>World Health Organization"],
  ],
  ["We hired Dallas Quibbleworth in Dallas.", ["Dallas>Dallas"]],
  ["an engine for each widget", ["engine>Engine"]],
])("in English: %j", async (text, mentions) => {
  expect(await found(english, text)).toEqual(mentions);
});

test.each([
  ["杜甫和李白都到过長安", ["杜甫>杜甫", "李白>李白", "長安>长安"]],
  ["台湾与臺灣", ["台湾>臺灣", "臺灣>臺灣"]],
  ["𠮷😀𩶘新款iPhone在北京市开售", ["iPhone>iPhone", "北京市>北京"]],
  ["老王维护了南京的秩序", []],
  ["他姓杜。甫一到任", []],
  ["纪念「八一」起義", ["「八一」起義>「八一」起义"]],
])("in Chinese: %s", async (text, mentions) => {
  expect(await found(chinese, text)).toEqual(mentions);
});

test("found mentions are in order, never overlap, and have their own text", async () => {
  const pieces = [
    "New",
    "York",
    "Times",
    "Paris",
    "Texas",
    "Mercury",
    "planet",
    "李白",
    "長城",
    "汽车",
    " ",
    " ",
    ", ",
    "(",
    ")",
    ".",
    "😀",
    "\u0301",
    "\ud800",
  ];
  await fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: "max" }),
      fc.boolean(),
      async (text, isEnglish) => {
        const { mentions } = await (isEnglish ? english : chinese).link(text);
        expect(mentions.filter(({ start }, i) => start < (mentions[i - 1]?.end ?? 0))).toEqual([]);
        expect(mentions.map(({ start, end }) => text.slice(start, end))).toEqual(
          mentions.map((mention) => mention.text),
        );
      },
    ),
  );
});

test("a given span reaches its entity through an article, a possessive or a plural", async () => {
  for (const [text, entity] of [
    ["the Louvre", "Louvre"],
    ["Jakarta’s", "Jakarta"],
    ["engines", "Engine"],
    [" Dallas ", "Dallas"],
    ["Dallas Ltd", null],
  ]) {
    expect((await english.link({ text: text!, mentions: [{ start: 0, end: text!.length }] })).mentions[0].entity).toBe(
      entity,
    );
  }
});
