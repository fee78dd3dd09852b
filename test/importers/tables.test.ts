import { expect, test } from "@jest/globals";
import { stringify } from "csv-stringify/sync";
import * as fc from "fast-check";
import { contents, file, imported, senses, toLines } from "../support/fixtures.ts";

const ENTITIES = [
  {
    id: "007",
    name: "Café Bond",
    description: 'A "spy", of sorts.',
    aliases: ["JB", "Bond"],
    types: ["/person"],
    links: ["2"],
    popularity: 12.5,
  },
  { id: "2", name: "M", description: "His chief." },
];
const CSV =
  'id,name,description,aliases,type,links,popularity\n007,Café Bond,"A ""spy"", of sorts.",JB|Bond,person,2,12.5\n2,M,His chief.,,,,\n';
const ROWS = [
  ["Entity ID", "LABEL", "Summary", "Alias 1", "Alias 2", "Category", "Related", "Popularity"],
  ["007", " Café Bond ", 'A "spy", of sorts.', "JB", "Bond", "person", "2", "12.5"],
  ["2", "M", "His chief."],
];

const version = async (content, options = {}, name = "e.csv") =>
  (await imported([file(name, content)], options)).manifest.version;

test.each([
  ["as it is", CSV],
  ["with a BOM and CRLF", `\ufeff${CSV.replaceAll("\n", "\r\n")}`],
  ["with CR alone", CSV.replaceAll("\n", "\r")],
  ["with a title and empty rows", `Our people,,\n"As of May, 2026"\n\n${CSV.replace("\n2,", "\n,,,,,,\n\n2,")}\n,,,\n`],
  ["with its header twice", CSV.replace("\n2,", `\n${CSV.split("\n")[0]}\n2,`)],
  ["with other headers and semicolons", `sep=;\n${stringify(ROWS, { delimiter: ";" })}`],
  ["with tabs and no quoting", ROWS.map((row) => row.join("\t")).join("\n")],
  ["with lists as Python prints them", CSV.replace("JB|Bond", `"['JB', ""Bond""]"`)],
])("a table gives the KB of its JSON Lines, %s", async (_, content) => {
  expect(await version(content)).toBe(await version(toLines(ENTITIES), {}, "e.jsonl"));
});

test("so does a JSON array, with our names or usual ones", async () => {
  const expected = await version(CSV);
  expect(await version(`\ufeff${JSON.stringify(ENTITIES, null, 2).replaceAll("\n", "\r\n")}`, {}, "e.json")).toBe(
    expected,
  );
  const renamed = ENTITIES.map(({ id, name, aliases, ...rest }) => ({
    ID: id,
    title: name,
    synonyms: aliases?.join(";"),
    ...rest,
  }));
  expect(await version(JSON.stringify(renamed), {}, "export")).toBe(expected);
});

test("options name other columns, a list's separator and an encoding", async () => {
  const content = Buffer.from(CSV.replace("id,name", "SKU,Firm").replace("JB|Bond", '"JB, Bond"'), "latin1");
  const options = { columns: { id: "sku", name: "Firm" }, listSeparator: ",", encoding: "windows-1252" };
  expect(await version(content, options)).toBe(await version(CSV));
  expect(await version(Buffer.from(`\ufeff${CSV}`, "utf16le"), { encoding: "utf-16le" })).toBe(await version(CSV));
});

test("a link table joins the entities, and what does not fit is reported", async () => {
  const links = file("links.tsv", "Source\tTarget\tType\tId\tLabel\nb\ta\tDirected\t1\tknows\nb\tx\nx\ta\n");
  const entities = file("e.csv", 'id,name,aka,from,to\na,Ada,"Lovelace, Ada",1815,1852\nb,Bob\nb,Bo\n');
  const { directory, omissions } = await imported([links, entities]);
  expect((await contents(directory)).get("b")).toMatchObject({ name: "Bo", links: ["a"] });
  expect(await senses(directory, "Lovelace, Ada")).toEqual({ a: 0 });
  expect(omissions).toMatchObject([
    { reason: expect.stringContaining("columns"), count: 5 },
    { reason: "rows with fewer cells than the header", count: 4, isKept: true },
    { reason: expect.stringContaining("comma"), isKept: true },
    { reason: expect.stringContaining("same id"), examples: [expect.stringContaining("e.csv:3")] },
    { reason: "links whose target is no entity", examples: ["b → x"] },
    { reason: "links whose source is no entity", examples: ["x → a"] },
  ]);
});

test("a chosen column is never replaced by a usual one", async () => {
  await expect(version("SKU no,code,name\nA1,US,Foo", { columns: { id: "SKU" } })).rejects.toThrow("expected a header");
  const { omissions } = await imported([file("e.csv", "id,name\n1,Foo")], { columns: { description: "Nope" } });
  expect(omissions).toMatchObject([{ reason: expect.stringContaining("--column"), isKept: true }]);
});

test("names serve as ids only where no other column could", async () => {
  expect([...(await contents((await imported([file("e.csv", "Name,About\nAda,A poet.")])).directory)).keys()]).toEqual([
    "Ada",
  ]);
  await expect(version("SKU,Name\n1,Ada")).rejects.toThrow(
    'e.csv:1: expected a header with the columns "id" and "name"',
  );
});

test.each([
  ['id,name\n1,"a\nb"\n2,Smith, J.', "e.csv:4: expected 2 cells, as in the header, found 3"],
  ['id,name\n1,a\n2,"b\n3,c', "e.csv:3: a double quote opens a cell in this row, and is never closed"],
  ['id,name\n1,"a\n2,"b" c\n', "e.csv:2: a double quote opens"],
  ["id,name\n1,a\n2,", "e.csv:3: name: expected string, but it is missing"],
  ["id;name;popularity\n1;a;1,5", "e.csv:2: popularity: expected a number from 0 such as 1234.5"],
  ["id,name\n1.23457E+11,a", "e.csv:2: id: expected an id that the spreadsheet has not rounded"],
  ["id,name,Name\n1,a,b", 'both "name" and "Name" could be the name'],
  [
    Buffer.from("id,name\n1,a\n2,Café", "latin1"),
    "e.csv:3: not UTF-8 text; save it as CSV UTF-8, or name its encoding",
  ],
  ['id\tname\tabout\n3\t"Dundee\tfilm\n4\tBig 12"\tthing', "e.csv:2: a double quote opens"],
  ["PK\x03\x04", "save each sheet as CSV"],
])("a bad table is named with its line and cause (%#)", async (content, message) => {
  await expect(version(content)).rejects.toThrow(message);
});

test.each([
  ['[{"id":"a","name":"A"},\n{"id":"b",\n"name":}]', "e.json:2: malformed JSON"],
  ['[{"id":"a","name":"A"},\n7]', 'e.json:2: expected one JSON array of objects, found "7"'],
  ['[{"id":"a","name":"A"},\n', "e.json:2: the file is cut short"],
])("a bad array is named with its line and cause (%#)", async (content, message) => {
  await expect(version(content, {}, "e.json")).rejects.toThrow(message);
});

test("any text survives a table and an array", async () => {
  const texts = await fc.sample(fc.string({ unit: fc.constantFrom(...'",;\t\n\r\\{}[]a é😀|'), minLength: 1 }), {
    numRuns: 3000,
  });
  const entities = texts.map((text, i) => ({
    id: `e${i}`,
    name: `N${text}.`,
    description: `${"long ".repeat(20)}${text}.`,
  }));
  const expected = await version(toLines(entities), {}, "e.jsonl");
  for (const delimiter of ",;\t")
    expect(await version(stringify(entities, { header: true, delimiter, quoted_match: /\r/ }))).toBe(expected);
  expect(await version(JSON.stringify(entities), {}, "e.json")).toBe(expected);
});
