import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { asWritten, fromCcks } from "../../src/documents/ccks.ts";
import { readDocuments } from "../../src/documents/read.ts";
import { CcksEvaluation } from "../../src/evaluation/ccks-evaluation.ts";
import { file, toLines } from "../support/fixtures.ts";
import { gbk } from "../support/gbk.ts";
import "../support/seed.ts";

const row = (...labels) => ({
  text_id: "7",
  text: "甲乙丙丁戊",
  mention_data: labels.map((kb_id, i) => ({ kb_id, mention: "甲乙丙丁戊"[i], offset: String(i) })),
});
/** As if the linker had given each mention an entity, or NIL with a list of types. */
const answered = (document, ...answers) => ({
  ...document,
  mentions: (document.mentions ?? [{ start: 0, end: 1, text: "甲" }]).map((mention, i) => ({
    ...mention,
    ...(Array.isArray(answers[i]) ? { entity: null, types: answers[i] } : { entity: answers[i] ?? mention.entity }),
  })),
});
const labelsOf = (linked) => asWritten(linked).mention_data.map(({ kb_id }) => kb_id);

async function read(content, options = {}, name = "rows.json") {
  const entries = [];
  for await (const entry of readDocuments([file(name, content)], options))
    entries.push(entry.document ?? entry.failure);
  return entries;
}

test("labels become entities and types", async () => {
  const [{ id, mentions }] = await read(
    toLines([row("12", "NIL_Work", " NIL_Person | NIL_VirtualThings", "NIL", undefined)]),
  );
  expect(id).toBe("7");
  expect(mentions.map(({ entity, types }) => [entity, types])).toEqual([
    ["12", undefined],
    [null, ["/Work"]],
    [null, ["/Person", "/VirtualThings"]],
    [null, undefined],
    [undefined, undefined],
  ]);
});

test("offsets count code points, in and out", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."雾𠮷😀a《 \u0301"), minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.property(fc.array(fc.tuple(text, text)), (pieces) => {
      const given = { text_id: "1", text: "", mention_data: [], source: "web" };
      for (const [gap, mention] of pieces) {
        given.mention_data.push({ kb_id: "5", mention, offset: String([...given.text, ...gap].length) });
        given.text += gap + mention;
      }
      const document = fromCcks(given, undefined);
      expect(document.mentions.map(({ start, end }) => given.text.slice(start, end))).toEqual(
        pieces.map(([, name]) => name),
      );
      expect(JSON.stringify(asWritten(answered(document)))).toBe(JSON.stringify(given));
    }),
  );
});

test("an offset that misses its mention is reported with its text_id, and the other rows are read", async () => {
  const [failure, next] = await read(toLines([{ ...row(), mention_data: [{ mention: "乙", offset: "2" }] }, row("1")]));
  expect(failure.error).toMatch(
    /rows.json:1: text_id "7": mention_data\[0\]: expected "乙" at its offsets, found "丙"/,
  );
  expect(next.mentions).toHaveLength(1);
});

test("NIL is bare or typed as the file's labels are, else as its rows' shape says", async () => {
  const nilOf = async (rows, options) => labelsOf(answered((await read(toLines(rows), options))[0], ["/创作"]))[0];
  expect(await nilOf([row("1"), row("NIL")])).toBe("NIL");
  expect(await nilOf([row("1"), row("NIL_Game")])).toBe("NIL_Work");
  expect(await nilOf([row(undefined)])).toBe("NIL_Work");
  expect(await nilOf([{ text_id: "1", text: "甲" }])).toBe("NIL");
  expect(await nilOf([row(undefined)], { format: "ccks2019" })).toBe("NIL");
  const types = [["/Time&Calendar", "/Work"], ["/unheard", "/person/artist"], ["/概念"], []];
  expect(labelsOf(answered(fromCcks(row("", "", "", ""), undefined), ...types))).toEqual([
    "NIL_Time&Calendar",
    "NIL_Person",
    "NIL_Other",
    "NIL_Other",
  ]);
});

test("a document that only has a text_id keeps its mentions, unless CCKS is asked for", async () => {
  const fieldsOf = async (options) =>
    Object.keys(asWritten(answered((await read('{"text_id":"1","text":"甲"}', options))[0], "5")));
  expect(await fieldsOf({})).toEqual(["text_id", "text", "mentions", "mention_data"]);
  expect(await fieldsOf({ format: "ccks2019" })).toEqual(["text_id", "text", "mention_data"]);
  expect(await fieldsOf({ format: "jsonl" })).toEqual(["text_id", "text", "mentions"]);
});

test("the official score needs one of a NIL's types, and counts repeated and unknown spans against it", () => {
  const gold = fromCcks(row("1", "2", "NIL_Person|NIL_Work", "NIL_Game"), undefined);
  const { mentions } = answered(gold, "1", "9", ["/Work"], ["/Work"]);
  const evaluation = new CcksEvaluation();
  evaluation.add(gold, { ...gold, mentions: [...mentions, mentions[0], { start: 4, end: 5, entity: "3" }] });
  expect(evaluation.scores()).toEqual({ precision: 2 / 6, recall: 2 / 4, f1: 0.4 });
});

test.each([
  ["rows.json", toLines([row("1")])],
  ["note.txt", "甲乙丙丁戊"],
  ["rows.csv", "text\n甲乙丙丁戊\n"],
])("%s in GBK or UTF-16 asks for --encoding, and is read with it", async (name, content) => {
  for (const [encoding, bytes] of [
    ["gbk", gbk(content)],
    ["utf-16le", Buffer.from(`\ufeff${content}`, "utf16le")],
  ]) {
    expect((await read(bytes, {}, name))[0].error).toContain("--encoding");
    expect(await read(bytes, { encoding }, name)).toMatchObject([{ text: "甲乙丙丁戊" }]);
  }
});
