import { gzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { readLabelled } from "../../src/typing/read.ts";
import { file, scratch, toLines } from "../support/fixtures.ts";

const folder = scratch();

async function read(content) {
  const documents: unknown[] = [];
  for await (const { text, mentions } of readLabelled([file("typed.json", content, folder)]))
    documents.push({ text, mentions: mentions.map(({ start, end, types }) => [text.slice(start, end), start, types]) });
  return documents;
}

const word = fc.string({ unit: fc.constantFrom("a", "É", "北", "𠮷", '"', "."), minLength: 1, maxLength: 3 });
const words = (minLength) => fc.array(word, { minLength, maxLength: 4 });

const SAVINGS = [
  toLines,
  (values) => `\ufeff\r\n${toLines(values).replaceAll("\n", "\r\n\r\n")}`,
  (values) => JSON.stringify(values, null, 2),
  (values) => gzipSync(toLines(values).trimEnd()),
];

test("the three forms give the same mention, however the file is saved", async () => {
  await fc.assert(
    fc.property(words(0), words(1), words(0), fc.constantFrom(...SAVINGS), async (left, own, right, save) => {
      const tokens = [...left, ...own, ...right];
      const [text, name, before] = [tokens.join(" "), own.join(" "), left.map((each) => `${each} `).join("")];
      const [start, labels] = [Array.from(before).length, ["/person/artist"]];
      const forms = [
        { text, mentions: [{ start, end: start + Array.from(name).length, types: labels }] },
        { senid: 1, tokens, mentions: [{ start: left.length, end: left.length + own.length, labels }] },
        { left_context_token: left, mention_span: name, right_context_token: right, y_str: labels, y: [4] },
      ];
      const expected = { text, mentions: [[name, before.length, ["/person", "/person/artist"]]] };
      expect(await read(save(forms))).toEqual([expected, expected, expected]);
    }),
  );
});

const ours = (mention) => ({ text: "Ann sang", mentions: [{ start: 0, end: 3, ...mention }] });
const sentence = (mention) => ({ tokens: ["Ann", "sang"], mentions: [{ start: 0, end: 1, ...mention }] });
const NO_PATH = 'mentions[0]: expected as a type a path such as "/person/artist", found';

test.each([
  ...["person", "/", "/person/", "//person", "/person /artist", "", 7].map((label) => [
    ours({ types: [label] }),
    `${NO_PATH} ${JSON.stringify(label)}`,
  ]),
  [ours({ types: "/person" }), "mentions[0]: expected a list of types"],
  [ours({ types: ["/a".repeat(5000)] }), "mentions[0]: a type is over the limit of 200 characters"],
  [ours({ end: 9 }), "mentions[0]: it ends past the end of the text"],
  [sentence({ end: 3 }), "mentions[0]: it ends at token 3, and there are only 2"],
  [sentence({ start: 1 }), "mentions[0]: expected an end after its start"],
  [{ left_context_token: [], mention_span: "Ann", right_context_token: [], y_str: ["singer"] }, `${NO_PATH} "singer"`],
  [{ mention_span: "Ann" }, "left_context_token: expected array, but it is missing"],
  [{ text: "Ann sang" }, 'expected "mentions"'],
] as [unknown, string][])("bad input %# is refused with its line", async (bad, cause) => {
  await expect(read(toLines([ours({ types: ["/person"] }), bad]))).rejects.toThrow(`typed.json:2: ${cause}`);
});
