import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { parse } from "csv-parse/sync";
import { exampleLines, file, fromLines, kbOf, scratch, sixhop } from "../support/fixtures.ts";

const kb = await kbOf([...exampleLines("en/entities.jsonl"), { id: "=cmd|calc", name: "@Waco" }]);
const link = (...args) => sixhop(["link", "--kb", kb, ...args]);

test("each row of a table is a document, and its other columns pass through", async () => {
  const table = file(
    "d.CSV",
    '\ufeffSurvey\r\n\r\nID;Body;Error;\r\n007;"See\r\nDallas; soon";no;\r\n;;;\r\n8;a;b;c;d\r\n;Troy fell.;;\r\n',
  );
  const { stdout, status } = await link(table);
  expect(fromLines(stdout)).toMatchObject([
    { id: "007", text: "See\r\nDallas; soon", Error: "no", mentions: [{ start: 5, entity: "Dallas" }] },
    { error: expect.stringContaining("d.CSV:7: expected 4 cells") },
    { text: "Troy fell.", mentions: [{ entity: "Troy" }] },
  ]);
  expect(status).toBe(1);
});

test("--column names the text, and a table without one says so", async () => {
  const table = file("d.tsv", "Who\tSaid\nme\tSee Dallas.\n");
  expect(fromLines((await link(table, "--column", "text=said")).stdout)).toMatchObject([
    { Who: "me", mentions: [{ entity: "Dallas" }] },
  ]);
  expect((await link(table)).stderr).toContain('d.tsv:1: expected a header with the column "text", found "Who, Said"');
});

test("a row of data is not taken for the header", async () => {
  const { stderr } = await link(file("d.csv", "n,type,utterance\n1,image,Troy\n2,text,Dallas\n3,text,Petra\n"));
  expect(stderr).toContain('d.csv:1: expected a header with the column "text"');
});

test("CSV results have a row for each mention, and no cell that a spreadsheet would run", async () => {
  const output = join(scratch(), "out.csv");
  const documents = file(
    "d.json",
    JSON.stringify([{ id: "+1", text: "See Waco and Dallas." }, { text: "nothing" }, { id: "-x" }], null, 1),
  );
  await link(documents, "-o", output);
  const written = readFileSync(output, "utf8");
  expect(parse(written, { bom: true, columns: true })).toMatchObject([
    { document: "'+1", start: "4", text: "Waco", entity: "'=cmd|calc", name: "'@Waco" },
    { entity: "Dallas", types: "/location|/location/city" },
    { document: "2", entity: "" },
    { document: "'-x", error: expect.stringContaining("text: expected string") },
  ]);
  expect(`\ufeff${(await link(documents, "--csv")).stdout}`).toBe(written);
});
