import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { Folding, keyWords } from "../../src/text/fold.ts";
import { guessLanguage } from "../../src/text/language.ts";
import { withoutQualifier } from "../../src/text/names.ts";
import { Offsets } from "../../src/text/offsets.ts";
import { PhraseTable } from "../../src/text/phrase-table.ts";
import { splitWords } from "../../src/text/words.ts";

const folding = new Folding("zh");
const anyText = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom(..."aB1 .+é\u0301😀𠮷國𩶘ｱß\n") }),
);

test.each([
  ["Zürich", "ZURICH"],
  ["Zu\u0308rich", "zurich"],
  ["Ｐａｒｉｓ", "paris"],
  ["Straße", "STRASSE"],
  ["Łódź", "Lodz"],
  ["O’Brien", "O'Brien"],
  ["Washington, D.C.", "washington d. c."],
  ["長安", "长安"],
  ["史蒂夫·喬布斯", "史蒂夫乔布斯"],
])("%s and %s have one key", (a, b) => {
  expect(folding.key(a)).toBe(folding.key(b));
});

test("signs, and names made of nothing else, keep their own keys", () => {
  expect(["C", "C++", "C#", "a+b", "!!!"].map((name) => folding.key(name))).toEqual(["c", "c++", "c#", "a b", "!!!"]);
});

test("Japanese keeps the characters that Simplified Chinese merges", () => {
  const japanese = new Folding("ja");
  expect(japanese.key("後")).not.toBe(japanese.key("后"));
  expect(japanese.key("ガス")).not.toBe(japanese.key("カス"));
});

test("each folded word is the key of the original word at its place", async () => {
  await fc.assert(
    fc.property(anyText, (text) => {
      const { original, folded } = folding.fold(text);
      const keys = original.starts.map((start, i) => folding.key(text.slice(start, original.ends[i])));
      expect(folded.starts.map((start, i) => folded.text.slice(start, folded.ends[i]))).toEqual(keys);
      expect(
        original.starts.every((start, i) => start >= (original.ends[i - 1] ?? 0) && start < original.ends[i]),
      ).toBe(true);
    }),
  );
});

test("offsets convert between code points and string indexes, both ways", async () => {
  await fc.assert(
    fc.property(anyText, (text) => {
      const offsets = new Offsets(text);
      const characters = [...text];
      for (let codePoint = 0; codePoint <= characters.length; codePoint++) {
        const index = characters.slice(0, codePoint).join("").length;
        expect([offsets.toIndex(codePoint), offsets.toCodePoint(index)]).toEqual([index, codePoint]);
      }
    }),
  );
});

test("a phrase table finds exactly the phrases that a plain search does", async () => {
  const words = (maxLength) => fc.array(fc.constantFrom("a", "b", "ab", "李", "白"), { minLength: 1, maxLength });
  await fc.assert(
    fc.property(fc.array(words(4), { maxLength: 20 }), words(30), (phrases, text) => {
      const keys = new Set(phrases.map((phrase) => phrase.join(" ")));
      const table = PhraseTable.sizedFor(phrases.flat().length);
      for (const key of keys) table.add(keyWords(key));
      const found: number[][] = [];
      table.scan(splitWords(text.join(" ")), (first, last) => found.push([first, last]));
      const runs = text.flatMap((_, first) => text.map((_word, last) => [first, last]).slice(first));
      expect(found).toEqual(runs.filter(([first, last]) => keys.has(text.slice(first, last + 1).join(" "))));
    }),
  );
});

test("only a closing qualifier is taken off a name", () => {
  const names = ["Mercury (planet)", "李白（歌曲）", "李白(歌曲)", "f(x)", "(What) Now", "(1)"];
  expect(names.map(withoutQualifier)).toEqual(["Mercury", "李白", "李白", "f(x)", "(What) Now", "(1)"]);
});

test("a language is guessed from the script of names", () => {
  const samples = [["Paris", "李"], ["苹果公司", "iPhone"], ["東京タワー", "大阪"], ["서울"], ["Москва"]];
  expect(samples.map((names) => guessLanguage(names.map((name) => [name, ""])))).toEqual([
    "en",
    "zh",
    "ja",
    "ko",
    "und",
  ]);
});
