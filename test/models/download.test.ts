import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "@jest/globals";
import { example, file, imported, node, CLI, scratch, sixhop } from "../support/fixtures.ts";

let link;

beforeAll(async () => {
  const { directory } = await imported([example("en/entities.jsonl")], { encoder: undefined });
  link = ["link", "--kb", directory, "--profile", "bsaed", "--text", "Mercury is a toxic liquid metal."];
});

test("offline and with no cached model, the error says what to do", async () => {
  const { status, stderr } = await sixhop(link, { env: { SIXHOP_CACHE: scratch(), HF_HUB_OFFLINE: "1" } });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^sixhop: cannot download .*HF_HUB_OFFLINE.*--profile fast.*--encoder FOLDER.*\n$/);
});

test("offline, a cached model works", async () => {
  expect((await sixhop(link, { env: { HF_HUB_OFFLINE: "1" } })).stdout).toContain("Mercury_element");
});

test("a download that differs from the hub's hash is not kept", async () => {
  const listing = ["config.json", "tokenizer.json"].map((path) => ({ type: "file", path, size: 2 }));
  const weights = { type: "file", path: "model.safetensors", size: 2, lfs: { oid: "0".repeat(64) } };
  const hub = createServer((request, response) =>
    response.end(request.url!.includes("/api/") ? JSON.stringify([...listing, weights]) : "{}"),
  );
  await once(hub.listen(0, "127.0.0.1"), "listening");
  const env = {
    SIXHOP_CACHE: scratch(),
    HF_ENDPOINT: `http://127.0.0.1:${(hub.address() as AddressInfo).port}`,
    NO_PROXY: "*",
    no_proxy: "*",
  };
  const { stderr } = await sixhop(link, { env });
  hub.close();
  expect(stderr).toContain("model.safetensors differs from the hub's listing");
  expect(readdirSync(env.SIXHOP_CACHE, { recursive: true }).join()).not.toContain("safetensors");
});

test("without onnxruntime-node, onnxruntime-web runs the encoder", async () => {
  const folder = scratch();
  file(
    "hooks.mjs",
    'export const resolve = (name, context, next) => next(name.replace("onnxruntime-node", "absent"), context);',
    folder,
  );
  const hide = file(
    "hide.mjs",
    'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);',
    folder,
  );
  const { stdout, stderr } = await node(["--import", pathToFileURL(hide).href, CLI, ...link]);
  expect(stdout).toContain("Mercury_element");
  expect(stderr).toContain("npm install --ignore-scripts onnxruntime-node");
});
