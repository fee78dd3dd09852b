import { Readable } from "node:stream";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { parseJson, stringifyJson } from "../../src/files/json.ts";
import { MAX_LINE_BYTES, parseJsonLine, readLines } from "../../src/files/lines.ts";

async function linesOf(chunks) {
  return (await Readable.from(readLines(Readable.from(chunks), "f")).toArray()).flat();
}

test("lines come out whole and numbered, wherever the chunks are cut", async () => {
  const values = fc.array(fc.record({ text: fc.string({ unit: "binary" }) }), { maxLength: 8 });
  await fc.assert(
    fc.property(
      values,
      fc.constantFrom("\n", "\r\n"),
      fc.integer({ min: 1, max: 20 }),
      async (records, ending, size) => {
        const bytes = Buffer.from(records.map((record) => JSON.stringify(record)).join(ending));
        const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
          bytes.subarray(i * size, (i + 1) * size),
        );
        const lines = await linesOf(chunks);
        expect(lines.map(parseJsonLine)).toEqual(records);
        expect(lines.map(({ place }) => place.line)).toEqual(records.map((_, i) => i + 1));
      },
    ),
  );
});

test("a line over the limit is refused, and the next one is read", async () => {
  const [long, next] = await linesOf([Buffer.alloc(MAX_LINE_BYTES + 1, "x"), Buffer.from("\n{}")]);
  expect(() => parseJsonLine(long)).toThrow("f:1: the line is over the limit");
  expect(parseJsonLine(next)).toEqual({});
});

test("a 64-bit number keeps its digits", () => {
  const json = '{"id":1234567890123456789,"ratio":0.5,"list":[-9007199254740993,7]}';
  expect(stringifyJson(parseJson(json))).toBe(json);
});
