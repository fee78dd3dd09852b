import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { importFiles } from "../../importers/index.ts";
import { KbError, Linker } from "../../src/index.ts";
import { readManifest } from "../../src/kb/manifest.ts";
import { CLI, contents, example, exampleLines, file, kbOf, scratch, toLines } from "../support/fixtures.ts";

const OLD = [{ id: "old", name: "Oldenburg" }];
const NEW = [{ id: "new", name: "Newcastle" }];
const bases = (kb) => readdirSync(join(kb, "bases"));
const reimport = (kb, lines) => importFiles([file("e.jsonl", lines)], kb, { encoder: "none" });

test("a version is named by its content, whatever the order of the input", async () => {
  const entities = exampleLines("en/entities.jsonl");
  const version = async (input, options?) => readManifest(await kbOf(input, options)).version;
  const first = await version(entities);
  expect(await version(entities.toReversed())).toBe(first);
  expect(await version(entities.slice(1))).not.toBe(first);
  expect(await version(entities, { encoder: undefined })).not.toBe(first);
});

test("a failed import leaves the previous KB whole, and nothing of its own", async () => {
  const kb = await kbOf(OLD);
  await expect(reimport(kb, `${toLines(NEW)}{"id":`)).rejects.toThrow(/e\.jsonl:2: the file is cut short/);
  expect([...(await contents(kb)).keys()]).toEqual(["old"]);
  expect(bases(kb)).toHaveLength(1);
});

test("a killed import leaves the previous KB whole, and the next one clears up", async () => {
  const kb = await kbOf(OLD);
  const child = spawn(process.execPath, [CLI, "import", "-", "--kb", kb]);
  child.stdin.write(readFileSync(example("en/entities.jsonl")));
  while (bases(kb).length === 1) await setTimeout(20);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect([...(await contents(kb)).keys()]).toEqual(["old"]);
  await reimport(kb, toLines(NEW));
  expect(bases(kb)).toEqual([readManifest(kb).base]);
});

test("a reader stays on its version through an import, which is removed once nobody reads it", async () => {
  const kb = await kbOf(OLD);
  const linker = await Linker.open(kb);
  await reimport(kb, toLines(NEW));
  expect((await linker.link("Oldenburg and Newcastle")).mentions.map(({ entity }) => entity)).toEqual(["old", null]);
  expect(bases(kb)).toHaveLength(2);
  await linker.close();
  await reimport(kb, toLines(NEW));
  expect(bases(kb)).toHaveLength(1);
});

test("a KB of a newer format is neither read nor replaced", async () => {
  const kb = await kbOf(OLD);
  writeFileSync(join(kb, "manifest.json"), JSON.stringify({ ...readManifest(kb), format: 99 }));
  await expect(Linker.open(kb)).rejects.toThrow(/KB format 99, and this sixhop reads up to 2/);
  await expect(reimport(kb, toLines(NEW))).rejects.toThrow(KbError);
});

test("a folder of other files is not made a KB", async () => {
  const folder = scratch();
  file("thesis.txt", "", folder);
  await expect(reimport(folder, toLines(NEW))).rejects.toThrow("holds other files, such as thesis.txt");
  expect(readdirSync(folder)).toEqual(["thesis.txt"]);
});

test.each(["forward.bin", "phrases.bin", "store.mdb"])(
  "a %s that is cut short is reported, and a new import mends it",
  async (name) => {
    const kb = await kbOf(OLD);
    truncateSync(join(kb, "bases", readManifest(kb).base, name), 4);
    await expect(Linker.open(kb)).rejects.toThrow(`${name} is damaged`);
    await reimport(kb, toLines(OLD));
    expect([...(await contents(kb)).keys()]).toEqual(["old"]);
  },
);

test("a new import mends a file of the right size with wrong bytes", async () => {
  const kb = await kbOf(OLD);
  const phrases = join(kb, "bases", readManifest(kb).base, "phrases.bin");
  const bytes = readFileSync(phrases);
  writeFileSync(phrases, Buffer.alloc(bytes.length));
  await reimport(kb, toLines(OLD));
  expect(readFileSync(phrases)).toEqual(bytes);
});

test("a KB may have any characters in its path", async () => {
  const kb = join(scratch(), "it's [a] k=b 库");
  await reimport(kb, toLines(NEW));
  expect([...(await contents(kb)).keys()]).toEqual(["new"]);
});
