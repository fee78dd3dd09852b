import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { beforeAll, expect, test } from "@jest/globals";
import { seededRandom } from "../../models/random.ts";
import { cachePath } from "../../models/cache.ts";
import { Linker } from "../../src/index.ts";
import { mapInOrder } from "../../src/pool/in-order.ts";
import { example, exampleLines, fromLines, imported, node, scratch, sixhop, toLines } from "../support/fixtures.ts";

const random = seededRandom(2);
const words = exampleLines("en/documents.jsonl").flatMap(({ text }) => text.split(" "));
const cases = [
  (word) => word,
  (word) => word,
  (word) => word.toUpperCase(),
  (word) => `${word}ing`,
  (word) => `${word}'s`,
];
const pick = (items) => items[Math.floor(random() * items.length)];
const DOCUMENTS = Array.from({ length: 400 }, (_, id) => ({
  id,
  text: Array.from({ length: 25 }, () => pick(cases)(pick(words))).join(" "),
}));
let kb;

beforeAll(async () => {
  kb = (await imported([example("en/entities.jsonl")], { encoder: undefined })).directory;
});

test("a document's links depend on neither the threads, its batch, the cache nor the interface", async () => {
  const link = async (documents, threads, env = {}) =>
    fromLines(
      (await sixhop(["link", "--kb", kb, "--explain", "--threads", threads], { input: toLines(documents), env }))
        .stdout,
    );
  const expected = await link(DOCUMENTS, "1");
  expect(expected.map(({ id }) => id)).toEqual(DOCUMENTS.map(({ id }) => id));

  const emptyCache = scratch();
  mkdirSync(join(emptyCache, "vectors"));
  for (const part of ["models", "graphs"]) symlinkSync(cachePath(part), join(emptyCache, part), "junction");
  expect(await link(DOCUMENTS.toReversed(), "3", { SIXHOP_CACHE: emptyCache })).toEqual(expected.toReversed());

  const linker = await Linker.open(kb, { threads: 2 });
  expect(await Readable.from(linker.linkAll(DOCUMENTS, { explain: true })).toArray()).toEqual(expected);
  await linker.close();
});

test("a bad document fails alone, on a thread too, and closing finishes the work in hand", async () => {
  const linker = await Linker.open(kb, { threads: 2 });
  const bad = { id: "bad", text: "Paris", mentions: [{ start: 0, end: 5, pin: "nobody" }] };
  const results = await Readable.from(linker.linkAll([...DOCUMENTS, bad, "Dallas"], { profile: "prior" })).toArray();
  expect(results.slice(-2)).toMatchObject([
    { id: "bad", error: expect.stringContaining("nobody") },
    { mentions: [{ entity: "Dallas" }] },
  ]);
  const pending = linker.link("Dallas");
  await linker.close();
  expect((await pending).mentions).toHaveLength(1);
  await expect(linker.link("Dallas")).rejects.toThrow("closed");
});

test("a program that forgets to close still ends", async () => {
  const program = `import { Linker } from "sixhop";
    const linker = await Linker.open(${JSON.stringify(kb)}, { threads: 2 });
    const results = await Promise.all(Array.from({ length: 400 }, () => linker.link("Mercury and Venus are planets.")));
    console.log(results.length);`;
  expect(await node(["--input-type=module", "-e", program])).toEqual({ status: 0, stdout: "400\n", stderr: "" });
});

test("results keep their order, and an endless input is read only a little ahead", async () => {
  let read = 0;
  function* endless() {
    for (;;) yield read++;
  }
  const results: number[] = [];
  for await (const result of mapInOrder(
    endless(),
    () => 100_000,
    (item) => setTimeout(random() * 5, item),
  )) {
    if (results.push(result) === 50) break;
  }
  expect(results).toEqual([...results.keys()]);
  expect(read).toBeLessThan(70);
});

test("a failing input gives the results before it, then its error", async () => {
  function* failing() {
    yield 1;
    throw new Error("disk gone");
  }
  const results = mapInOrder(
    failing(),
    () => 1,
    (item) => setTimeout(5, item),
  )[Symbol.asyncIterator]();
  expect((await results.next()).value).toBe(1);
  await expect(results.next()).rejects.toThrow("disk gone");
});
