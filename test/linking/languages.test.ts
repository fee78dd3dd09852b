import { expect, test } from "@jest/globals";
import { Linker } from "../../src/index.ts";
import { readManifest } from "../../src/kb/manifest.ts";
import { kbOf } from "../support/fixtures.ts";

test.each([
  [
    "ja",
    ["京都", "東京", "東京大学", "京", "后"],
    "東京大学は東京にあり、その後京都へ行った。",
    ["東京大学", "東京", "京都"],
  ],
  ["ko", ["서울", "삼성전자", "경기도"], "삼성전자는 서울에서 경기도로 옮겼다.", ["삼성전자", "서울", "경기도"]],
  ["th", ["กรุงเทพ", "เชียงใหม่", "ยง"], "เขาเดินทางจากกรุงเทพไปเชียงใหม่", ["กรุงเทพ", "เชียงใหม่"]],
  ["ru", ["Москва", "Лев Толстой", "Мир"], "Лев Толстой знал, что Москва хочет мир.", ["Лев Толстой", "Москва"]],
  [
    "fr",
    ["Orange", "Genève", "Le Monde", "Tours"],
    "Selon Le Monde, le monde aime l'orange et les tours de Geneve.",
    ["Le Monde", "Genève"],
  ],
])("a KB in %s finds its names, and no piece of another word", async (language, names, text, expected) => {
  const linker = await Linker.open(
    await kbOf(
      names.map((name) => ({ id: name, name })),
      { language },
    ),
  );
  expect((await linker.link(text)).mentions.flatMap(({ entity }) => entity ?? [])).toEqual(expected);
  await linker.close();
});

test("names in kanji alone are Japanese if their descriptions are", async () => {
  const languageOf = async (description) =>
    readManifest(await kbOf([{ id: "1", name: "東京大学", description }])).language;
  expect([await languageOf("日本の国立大学である。"), await languageOf("日本的一所大学。")]).toEqual(["ja", "zh"]);
});
