import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { Linker } from "../../src/index.ts";
import { kbOf } from "../support/fixtures.ts";

let linker;
beforeAll(async () => {
  const names = ["我们", "2046", "海风", "沪", "QQ", "Go", "小米8", "北湾航运"];
  linker = await Linker.open(
    await kbOf(
      names.map((name) => ({ id: name, name })),
      { language: "zh", threads: 1 },
    ),
    { threads: 1 },
  );
});
afterAll(() => linker.close());

test.each([
  ["我们看了《我们》和《 2046 》", ["我们", "2046"], 5],
  ["《海风吹过旧码头》在沪上演", ["海风吹过旧码头", "沪"], 1],
  ["《北湾航运年度报告》已发布", ["北湾航运"], 1],
  ["用qq聊天，拿小米8学 go 语言", ["qq", "小米8", "go"], 1],
  ["他说 let us go 就走了", [], undefined],
  ["𠮷字是张建国写的", ["张建国"], 4],
])("the names in %s", async (text, names, start) => {
  const { mentions } = await linker.link(text, { profile: "fast" });
  expect([mentions.map((mention) => mention.text), mentions[0]?.start]).toEqual([names, start]);
});
