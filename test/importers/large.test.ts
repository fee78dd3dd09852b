import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import { CLI, contents, file, imported, ROOT, scratch, sixhop, toLines } from "../support/fixtures.ts";
import { dump, page } from "../support/wiki.ts";

const PAGES = Array.from({ length: 3000 }, (_, i) =>
  page(
    `Page ${i}`,
    `'''Page ${i}''' é is by [[Page ${(i * 7) % 3000}|name ${i % 50}]] <b>&amp;</b>\n${"Some name 7 here.\n".repeat(60)}`,
  ).replace("<text>", '<text xml:space="preserve">'),
);
const XML = dump(PAGES);
const lineOf = (text, part) => text.slice(0, text.indexOf(part)).split("\n").length;

test("a dump of many pieces gives one KB on any number of threads, however it is saved", async () => {
  const { manifest, directory } = await imported([file("d.xml", XML)], { threads: 1 });
  expect(manifest.counts).toMatchObject({ entities: 3000, descriptions: 3000, links: 2994 });
  expect(await KnowledgeBase.using(directory, (kb) => kb.spellings("name 7")[0].occurrences)).toBe(3000 * 60 + 60);
  const commented = XML.replaceAll("<ns>", "<!-- </page> --><ns>");
  for (const saved of [XML, gzipSync(XML), XML.replaceAll("\n", "\r\n"), commented])
    expect((await imported([file("d", saved)], { threads: 3 })).manifest).toEqual(manifest);
});

test("of records with one id the last counts, whichever thread reads it", async () => {
  const lines = Array.from({ length: 30_000 }, (_, i) => ({
    id: `e${i % 10_000}`,
    name: `Name ${i}`,
    description: "x".repeat(50),
  }));
  const { directory, omissions } = await imported([file("e.jsonl", toLines(lines))], { threads: 3 });
  expect([...(await contents(directory)).values()].every(({ name }) => Number(name.slice(5)) >= 20_000)).toBe(true);
  expect(omissions).toMatchObject([{ count: 20_000 }]);
});

test("the first fault of a large file is named with its own line", async () => {
  const broken = XML.replace("<title>Page 1500</title>", "<title>Page 1500</titel>").replace(
    "<title>Page 2500</title>",
    "<",
  );
  await expect(imported([file("d.xml", broken)])).rejects.toThrow(`d.xml:${lineOf(broken, "</titel>")}: malformed XML`);
  const cut = XML.slice(0, XML.indexOf("<title>Page 2500<"));
  await expect(imported([file("d.xml", cut)])).rejects.toThrow(
    `d.xml:${cut.split("\n").length}: the file is cut short`,
  );
  expect((await imported([file("d.xml", cut)], { allowPartial: true })).manifest.counts.entities).toBe(2500);
});

// The head, page A, page B and the closing tag, each a stream of its own.
const STREAMS = readFileSync(join(ROOT, "test/importers/multistream.xml.bz2"))
  .toString("latin1")
  .split(/(?=BZh.1AY&SY)/)
  .map((stream) => Buffer.from(stream, "latin1"));

test.each([
  ["the bzip2 program, if there is one", {}],
  ["no program on PATH", { PATH: "" }],
])("streams that several decoders share come in order, with %s", async (_, env) => {
  const [head, a, b, end] = STREAMS;
  const count = Math.ceil(1.5e6 / a.length);
  const { stdout } = await sixhop(
    ["import", file("d.bz2", Buffer.concat([head, ...Array(count).fill(a), b, end])), "--kb", scratch()],
    { env },
  );
  expect(JSON.parse(stdout)).toMatchObject({ counts: { entities: 2, links: 2 }, omissions: [{ count: count - 1 }] });
});

test.each([
  ["plain", (text) => text],
  ["gzip", (text) => gzipSync(text)],
])("a killed import of a %s dump goes on from its checkpoint, to the same KB", async (_, save) => {
  const paths = [
    file("1.xml", dump([page("First", "[[Page 1]]")])),
    file("2.xml", save(dump(PAGES.flatMap((one, i) => Array(i % 4 ? 8 : 9).fill(one))))),
  ];
  const kb = scratch();
  const args = ["import", ...paths, "--kb", kb, "--encoder", "none", "--threads", "1"];
  const child = spawn(process.execPath, [CLI, ...args]);
  const checkpoint = () => {
    const path = join(
      kb,
      "bases",
      readdirSync(kb).length > 1 ? String(readdirSync(join(kb, "bases"))[0]) : "",
      "checkpoint.json",
    );
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  };
  // It runs a twentieth of the time, so that a checkpoint falls due long before its end.
  while (!checkpoint()?.bookmark && child.exitCode === null) {
    child.kill("SIGCONT");
    await setTimeout(25);
    child.kill("SIGSTOP");
    if (existsSync(join(kb, "bases"))) await setTimeout(475);
  }
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(checkpoint()).toMatchObject({ done: [0], bookmark: { file: 1 } });

  const { manifest, omissions } = await imported(paths);
  expect(JSON.parse((await sixhop(args)).stdout)).toMatchObject({
    version: manifest.version,
    omissions,
    isResumed: true,
  });
  expect(readdirSync(join(kb, "bases"))).toEqual([manifest.base]);
});

test("--top keeps the most linked entities, with the counts of the whole wiki", async () => {
  const pages = [
    page("Hub", "[[Mid]] [[Leaf]]"),
    page("Mid", "[[Hub]]"),
    page("Leaf", "[[Hub|centre]] [[Mid]]"),
    page("Stray", "[[Hub|centre]]"),
  ];
  const { directory, omissions } = await imported([file("d.xml", dump(pages))], { top: 2 });
  expect([...(await contents(directory)).values()]).toMatchObject([
    { id: "Hub", popularity: 3, links: ["Mid"] },
    { id: "Mid", popularity: 2, links: ["Hub"] },
  ]);
  expect(await KnowledgeBase.using(directory, (kb) => kb.spellings("centre")[0].senses[0].count)).toBe(2);
  expect(omissions).toEqual([{ reason: "entities below the most linked", count: 2, examples: ["Leaf", "Stray"] }]);
});

test("a write that fails leaves the KB whole", async () => {
  const { directory, manifest } = await imported([file("e.jsonl", toLines([{ id: "a", name: "A" }]))]);
  // A limit on the size of files stands for a full disk, which only root could make.
  const limited = ["-c", 'trap "" XFSZ; ulimit -f 200; exec "$@" 2>&1', "sh", process.execPath, CLI];
  const run = () => execFileSync("sh", [...limited, "import", file("d.xml", XML), "--kb", directory]);
  expect(run).toThrow(expect.objectContaining({ status: 1 }));
  expect(readdirSync(join(directory, "bases"))).toEqual([manifest.base]);
  expect([...(await contents(directory)).keys()]).toEqual(["a"]);
});
