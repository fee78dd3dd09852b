import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { beforeAll, expect, test } from "@jest/globals";
import { Linker, pack } from "../../src/index.ts";
import { readManifest } from "../../src/kb/manifest.ts";
import { example, exampleLines, file, kbOf, scratch, sixhop } from "../support/fixtures.ts";

const path = join(scratch(), "kb.pack");
let kb, other, sha256;

beforeAll(async () => {
  [kb, other] = [await kbOf(exampleLines("en/entities.jsonl")), await kbOf([{ id: "x", name: "Xanadu" }])];
  ({ sha256 } = JSON.parse((await sixhop(["pack", "--kb", kb, "-o", path])).stdout));
});

const versionOf = async (source, ...flags) =>
  JSON.parse((await sixhop(["info", "--kb", source, ...flags])).stdout).version;

test("a pack links as its KB does, and packing again gives the same file", async () => {
  const link = (source) => sixhop(["link", example("en/documents.jsonl"), "--explain", "--kb", source]);
  expect(await link(`${path}#sha256=${sha256}`)).toEqual(await link(kb));
  expect((await pack(kb, join(scratch(), "again.pack"))).sha256).toBe(sha256);
});

test("a file that is replaced is unpacked again", async () => {
  const replaced = file("kb.pack", readFileSync(path));
  expect(await versionOf(replaced)).toBe(readManifest(kb).version);
  await pack(other, replaced);
  expect(await versionOf(replaced)).toBe(readManifest(other).version);
});

const edited = (from, to) =>
  gzipSync(Buffer.from(gunzipSync(readFileSync(path)).toString("latin1").replace(from, to), "latin1"));

test.each([
  [() => readFileSync(path).subarray(0, 3000), "is cut short or damaged"],
  [() => readFileSync(path).subarray(0, -4), "is cut short or damaged"],
  [() => edited("Dallas", "Dollas"), "store.mdb is damaged: it differs from its hash"],
  [() => edited('"format":2', '"format":3'), "has KB format 3"],
  [() => "", "is cut short"],
  [() => readFileSync(example("en/entities.jsonl")), "is not a pack"],
  [() => gzipSync(readFileSync(example("en/entities.jsonl"))), "is not a pack"],
])("a bad pack is refused (%#)", async (content, message) => {
  await expect(Linker.open(file("bad.pack", content()))).rejects.toThrow(message);
});

test("a pack that is not the pinned one is refused, and so is writing into a pack", async () => {
  await expect(Linker.open(`${path}#sha256=${"0".repeat(64)}`)).rejects.toThrow(`found ${sha256}`);
  expect((await sixhop(["import", example("en/entities.jsonl"), "--kb", path])).stderr).toContain(
    "expected a directory",
  );
});

test("a URL is downloaded once, and asked again on --refresh", async () => {
  const served = file("kb.pack", readFileSync(path));
  const statuses: number[] = [];
  const server = createServer(({ url, headers }, response) => {
    const etag = `"${readFileSync(served).length}"`;
    const isAllowed = url === "/kb.pack?key=hunter2" && headers.authorization === `Basic ${btoa("me:hunter2")}`;
    statuses.push(!isAllowed ? 403 : headers["if-none-match"] === etag ? 304 : 200);
    response.writeHead(statuses.at(-1)!, { etag }).end(readFileSync(served));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://me:hunter2@127.0.0.1:${(server.address() as AddressInfo).port}/kb.pack?key=hunter2`;
  const versions = [await versionOf(url), await versionOf(url), await versionOf(url, "--refresh")];
  await pack(other, served);
  versions.push(await versionOf(url), await versionOf(url, "--refresh"));
  const { stderr } = await sixhop(["info", "--kb", `${url}x`]);
  await expect(Linker.open(`${url}#SHA256=${sha256}`)).rejects.toThrow("expected nothing but #sha256=");
  server.close();
  expect(versions).toEqual([kb, kb, kb, kb, other].map((directory) => readManifest(directory).version));
  expect(statuses).toEqual([200, 304, 200, 403]);
  expect(stderr).toMatch(/^sixhop: cannot download http:..127.0.0.1:\d+.kb.pack \(HTTP 403\)\n$/);
});
