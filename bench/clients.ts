// Other projects' clients and schemas, against a server on loopback.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { gunzipSync } from "node:zlib";
import { Ajv } from "ajv";
import type { LinkedDocument } from "../src/documents/document.ts";
import { check, startTable } from "./report.ts";
import { type Served, withServer } from "./served.ts";
import type { Workspace } from "./workspace.ts";

const PREFIX = "http://dbpedia.org/resource/";

/** Prints each text's links as each client reads them, then how many phrases each NIF file has and gets back. */
const PYTHON = `
import json, sys, urllib.parse, requests, spotlight
from pynif import NIFCollection
job = json.load(open(sys.argv[1], encoding="utf-8"))
url = job["url"]
def id_of(uri): return urllib.parse.unquote(uri[len(job["prefix"]):])
def nif(turtle): return NIFCollection.loads(requests.post(url + "/nif", data=turtle.encode()).text)
def found(text):
    collection = NIFCollection(uri="http://example.org/c")
    collection.add_context(uri="http://example.org/d", mention=text)
    [context] = nif(collection.dumps(format="turtle")).contexts
    assert context.mention == text
    return sorted([p.beginIndex, id_of(p.taIdentRef)] for p in context.phrases if p.taIdentRef.startswith(job["prefix"]))
def count(collection): return sum(len(context.phrases) for context in collection.contexts)
print(json.dumps({
    "annotate": [[[r["offset"], id_of(r["URI"])] for r in spotlight.annotate(url + "/rest/annotate", t)] for t in job["texts"]],
    "candidates": [[[r["offset"], str(r["resource"]["uri"])] for r in spotlight.candidates(url + "/rest/candidates", t)] for t in job["texts"]],
    "nif": [found(t) for t in job["texts"]],
    "files": [[count(NIFCollection.loads(t)), count(nif(t))] for t in job["files"]],
}))
`;

type Report = (what: string, good: number, all: number) => void;

async function pythonClients(workspace: Workspace, { url, ask }: Served, report: Report): Promise<void> {
  const articles = (await workspace.documents("open", "aida-testa")).slice(0, 50);
  const texts = articles.map(({ text }) => `😀 𠮷 "${text}"`);
  const linked = JSON.parse((await ask("/api/link", JSON.stringify(texts))).text) as LinkedDocument[];
  const links = linked.map(({ mentions }) =>
    mentions.flatMap(({ start, entity }) => (entity ? [[start, entity]] : [])),
  );
  const folder = join(workspace.data, "formats", "nif");
  const names = readdirSync(folder);
  const files = names.map((name) => {
    const bytes = readFileSync(join(folder, name));
    return String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  });
  const [script, input] = ["clients.py", "clients.json"].map((name) => join(workspace.folder, name));
  writeFileSync(script, PYTHON);
  writeFileSync(input, JSON.stringify({ url, prefix: PREFIX, texts, files }));
  const output = await workspace.runPeer("clients", { script, input });
  if (!output) return;
  const { files: counts, ...read } = JSON.parse(output) as Record<string, number[][]>;
  for (const [call, own] of Object.entries(read)) {
    const equal = own.filter((found, i) => isDeepStrictEqual(found, links[i])).length;
    report(
      `${call === "nif" ? "pynif" : `pyspotlight's ${call}`}: texts with the JSON API's links`,
      equal,
      texts.length,
    );
  }
  for (const [i, [given, answered]] of counts.entries()) report(`pynif: phrases of ${names[i]}`, answered, given);
}

async function schemas(workspace: Workspace, { ask }: Served, report: Report): Promise<void> {
  const folder = join(workspace.data, "formats", "reconciliation", "0.2");
  const filesIn = (path: string): [string, string][] =>
    readdirSync(join(folder, path)).map((name) => [name, readFileSync(join(folder, path, name), "utf8")]);
  const ajv = new Ajv({ strict: false, validateSchema: false });
  // Only a manifest's `authentication` refers to it, and ours has none.
  ajv.addSchema(
    { definitions: { securityDefinitions: { additionalProperties: {} } } },
    "http://swagger.io/v2/schema.json",
  );
  for (const [name, json] of filesIn("schemas"))
    if (name !== "openapi.json") ajv.addSchema(JSON.parse(json) as object, name);
  const batch = (json: string): string => `/reconcile?queries=${encodeURIComponent(json)}`;
  const examples = (kind: string): string[] =>
    filesIn(`examples/reconciliation-query-batch/${kind}`).map(([, json]) => batch(json));
  const cases = {
    manifest: ["/reconcile"],
    "suggest-entities-response": ["Wash", "zzzz"].map((prefix) => `/reconcile/suggest/entity?prefix=${prefix}`),
    "suggest-types-response": ["/reconcile/suggest/type?prefix=/person"],
    "suggest-properties-response": ["/reconcile/suggest/property?prefix=city"],
    "reconciliation-result-batch": [batch('{"a":{"query":"Paris"},"b":{"query":"Jordan"}}'), ...examples("valid")],
  };
  for (const [schema, paths] of Object.entries(cases)) {
    const replies = await Promise.all(paths.map((path) => ask(path)));
    const valid = replies.filter(
      ({ status, text }) => status === 200 && ajv.validate(`${schema}.json`, JSON.parse(text)),
    );
    report(`replies valid as ${schema}`, valid.length, paths.length);
  }
  const refusals = await Promise.all(examples("invalid").map((path) => ask(path)));
  report("invalid example batches refused", refusals.filter(({ status }) => status === 400).length, refusals.length);
}

export async function clients(workspace: Workspace): Promise<void> {
  const row = startTable("Other projects' clients and schemas", ["check", "good", "of"]);
  const report: Report = (what, good, all) => {
    row(what, String(good), String(all));
    check(good === all, what);
  };
  await withServer(
    ["--kb", await workspace.kb("open"), "--profile", "fast", "--uri-prefix", PREFIX],
    async (served) => {
      await schemas(workspace, served, report);
      await pythonClients(workspace, served, report);
    },
  );
}
