import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { gzipSync } from "node:zlib";
import { beforeAll, expect, test } from "@jest/globals";
import { describeLinks } from "../../cli/link-view.ts";
import { CLI, example, file, fromLines, node, scratch, sixhop, toLines } from "../support/fixtures.ts";

const kb = join(scratch(), "kb");
const run = (args, options?) => sixhop([...args, "--kb", kb], options);
const results = async (args, options?) => fromLines((await run(args, options)).stdout);

beforeAll(() => run(["import", example("en/entities.jsonl"), "--encoder", "none"]));

test("the README's demo links English and Chinese", async () => {
  const { status, stdout } = await node(["scripts/demo.mjs"]);
  const linked = fromLines(stdout).flatMap(({ mentions = [] }) => mentions.map(({ entity }) => entity));
  expect(status).toBe(0);
  expect(linked).toEqual(expect.arrayContaining(["Freddie_Mercury", "Mercury_planet", "李白_歌曲", "李白", "长安"]));
});

test("info, lookup and path look inside a KB", async () => {
  expect(await results(["info"])).toMatchObject([
    { format: 2, language: "en", encoder: null, counts: { entities: 36 } },
  ]);
  expect(await results(["lookup", "JORDAN"])).toMatchObject([
    { id: "Jordan", count: 40 },
    { id: "Michael_Jordan", count: 15 },
  ]);
  expect(await results(["lookup", "Paris_of_Troy"])).toMatchObject([{ name: "Paris (mythology)" }]);
  expect(await results(["path", "Oracle", "Bulls"])).toEqual([
    {
      from: "Oracle",
      to: "Chicago_Bulls",
      forward: ["Oracle", "United_States", "Chicago", "Chicago_Bulls"],
      backward: null,
    },
  ]);
});

test("link reads --text, text files, folders, JSON Lines and standard input", async () => {
  const folder = scratch();
  const note = file("b/note.TXT", "\ufeffSee\r\nAmman", folder);
  file("a.jsonl.gz", gzipSync(toLines([{ id: 7, text: "Petra" }])), folder);
  file(".hidden", "Troy", folder);
  expect(await results(["link", "--text", "Venus", folder, "-"], { input: "Dallas" })).toMatchObject([
    { mentions: [{ entity: "Venus" }] },
    { id: 7, mentions: [{ entity: "Petra" }] },
    { id: note, text: "See\r\nAmman", mentions: [{ start: 5, end: 10 }] },
    { text: "Dallas" },
  ]);
  expect(await results(["link", "--format", "text"], { input: '{"to":"Dallas"}' })).toMatchObject([
    { mentions: [{ start: 7 }] },
  ]);
});

test("JSON counts code points, in and out, and its output can be linked again", async () => {
  const input = '{"id":1234567890123456789,"text":"😀𠮷 Dallas","mentions":[{"start":3,"end":9}]}\n';
  const { stdout } = await run(["link"], { input });
  expect(stdout).toMatch(/^{"id":1234567890123456789,.*"start":3,"end":9,"text":"Dallas","entity":"Dallas"/);
  expect((await run(["link"], { input: stdout })).stdout).toBe(stdout);
  expect((await run(["link", "--detect"], { input })).stdout).toBe(stdout);
});

test("a bad line gets an error record in its place, and the rest are linked", async () => {
  const lines = [
    '{"id":"a","text":"Troy"}',
    "{oops",
    "",
    '{"id":"c"}',
    '{"id":"d","text":"x","mentions":[{"start":0,"end":1,"pin":"?"}]}',
    '{"id":"e","text":"Troy"}',
  ];
  const output = join(scratch(), "out.jsonl");
  const { status, stderr } = await run(["link", file("in.jsonl", lines.join("\n")), "-o", output]);
  expect(fromLines(readFileSync(output, "utf8"))).toMatchObject([
    { id: "a", mentions: [{ entity: "Troy" }] },
    { error: expect.stringContaining("in.jsonl:2: expected one JSON object") },
    { id: "c", error: expect.stringContaining("in.jsonl:4: text: expected string") },
    { id: "d", error: expect.stringContaining('in.jsonl:5: pin: "x" is pinned to "?"') },
    { id: "e", mentions: [{ entity: "Troy" }] },
  ]);
  expect([status, stderr.trim().split("\n").length]).toEqual([1, 3]);
});

test("a line that nests too deeply, or is no object, fails alone", async () => {
  const input = `{"text":"Troy"}\n{"text":"x","deep":${"[".repeat(5000)}${"]".repeat(5000)}}\n[1]\n{"text":"Troy"}\n`;
  expect((await results(["link"], { input })).map((result) => "error" in result)).toEqual([false, true, true, false]);
});

test("each line of a pipe is answered before the next arrives", async () => {
  const child = spawn(process.execPath, [CLI, "link", "--kb", kb]);
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  for (const text of ["Troy", "Petra"]) {
    child.stdin.write(toLines([{ text }]));
    expect(JSON.parse((await answers.next()).value).mentions[0].entity).toBe(text);
  }
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("eval scores a profile, and lists its errors", async () => {
  const documents = example("en/documents.jsonl");
  expect(await results(["eval", documents, "--detect"])).toMatchObject([{ documents: 10, f1: 1, errors: [] }]);
  const [prior] = await results(["eval", documents, "--profile", "prior"]);
  expect(prior).toMatchObject({ candidateRecall: 1, nilRecall: 1, accuracyLinked: (28 - prior.errors.length) / 28 });
  expect(prior.errors[0]).toMatchObject({
    document: "ranch",
    gold: "Paris_Texas",
    predicted: "Paris",
    kind: "wrong entity",
  });
});

const input = file("in.jsonl", '{"text":"Troy","mentions":[]}\n');

test.each([
  [["link", "--text", "x", "--topk", "2"], "unknown option '--topk'"],
  [["link", "--text", "x", "--top-k", "0"], "Expected a whole number from 1"],
  [["link", "--text", "x", "--profile", "best"], "Allowed choices are balanced, fast, bsaed, prior"],
  [["link", "absent.txt"], "absent.txt: no such file"],
  [["link", input, "-o", input], "the output would overwrite this input"],
  [["link", input, "-o", join(scratch(), "absent", "out.jsonl")], "no such file or directory"],
  [["import", "absent.xml"], "absent.xml: no such file"],
  [["import", input, "--lang", "english"], "expected a language code"],
  [["import", input, "--lang", "cn"], "expected a language code"],
  [["import", input, "--encoder", "bert"], "expected as encoder"],
  [["eval", input], "no mention has a gold label"],
  [["lookup", "Atlantis"], 'no entity has the id or alias "Atlantis"'],
])("one clear line for %j", async (args, message) => {
  const { status, stdout, stderr } = await run(args);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(/^sixhop: [^\n]+\n$/);
  expect(stderr).toContain(message);
});

test("a missing KB gets one clear line", async () => {
  expect((await sixhop(["info", "--kb", "absent"])).stderr).toMatch(
    /^sixhop: absent does not exist; make a KB with [^\n]+\n$/,
  );
});

test("the terminal table lines up Chinese, and shows no control characters", () => {
  const mention = (text, entity) => ({ start: 0, end: 2, text, entity, name: entity, score: 0.5, types: [] });
  const table = describeLinks({
    id: "d",
    text: "a\x1b[2J\nb",
    mentions: [mention("李白", "李白"), mention("Li", "Li"), mention("x", null)],
  });
  expect(table).toBe("d: a [2J b\n  0-2  李白  李白  0.50\n  0-2  Li    Li    0.50\n  0-2  x     NIL\n\n");
});
