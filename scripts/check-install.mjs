// Installs the package outside the checkout, from its tarball and from git, and uses it as a project would.
// An argument such as npm@10 names another npm to install with.
import assert from "node:assert/strict";
import { execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const NPM = process.argv[2] ? `npx --yes ${process.argv[2]}` : "npm";
/** The two runtimes round 8-bit products differently. */
const TOLERANCE = 0.05;
const PROGRAM = `import { Linker, Typer } from "sixhop";
import { importFiles } from "sixhop/importers";
import { pushCsv } from "sixhop/neo4j";
import { LinkQueue, type RunStatus } from "sixhop/workers";

export const status = async (): Promise<RunStatus> => (await LinkQueue.connect()).status("news");

await importFiles(["node_modules/sixhop/examples/en/entities.jsonl"], "kb");
await pushCsv("kb", "csv");
const [linker, typer] = [await Linker.open("kb", { threads: 2 }), await Typer.open()];
const texts = Array<string>(500).fill("Jordan led the Bulls.");
const entities = new Set<string | null>();
for (const { mentions } of await Promise.all(texts.map((text) => linker.link(text)))) entities.add(mentions[0]!.entity);
const { mentions } = await typer.tag({ text: "She flew to Lyon.", mentions: [{ start: 12, end: 16 }] });
console.log(JSON.stringify([...entities, mentions[0]!.types[0]]));
await Promise.all([linker.close(), typer.close()]);
`;

const scratch = mkdtempSync(join(tmpdir(), "sixhop-install-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
// "npm run" hands this project's settings down, and a user's shell has none of them.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("npm_")));

function run(command, cwd) {
  console.error(`$ ${command}`);
  const { status, stdout, stderr } = spawnSync(command, { cwd, env, shell: true, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return { stdout, stderr };
}

function linkExamples(sixhop, cwd) {
  const [entities, documents] = ["entities", "documents"].map((name) => resolve(`examples/en/${name}.jsonl`));
  run(`${sixhop} import "${entities}" --kb kb`, cwd);
  const { stdout, stderr } = run(`${sixhop} link "${documents}" --kb kb --detect --explain`, cwd);
  const results = stdout.trim().split("\n");
  return { mentions: results.flatMap((line) => JSON.parse(line).mentions), stderr };
}

function checkLinks(project, expected) {
  // Where its install script could run, the native runtime is there too.
  rmSync(join(project, "node_modules/onnxruntime-node"), { recursive: true, force: true });
  const { mentions, stderr } = linkExamples("npx --no sixhop", project);
  assert.match(stderr, /onnxruntime-node/);
  const answersOf = (some) => some.map(({ start, end, entity, types }) => ({ start, end, entity, types }));
  assert.deepEqual(answersOf(mentions), answersOf(expected));
  const gapIn = (valuesOf) => {
    const [ours, theirs] = [mentions, expected].map((some) => some.flatMap(valuesOf));
    assert(ours.length > 0 && ours.length === theirs.length);
    return Math.max(...ours.map((value, i) => Math.abs(value - theirs[i])));
  };
  const scores = gapIn(({ score }) => score);
  const cosines = gapIn(({ ranking }) => ranking.flatMap(({ signals }) => signals.denseNear ?? []));
  console.error(`The runtimes differ by up to ${scores.toFixed(4)} in scores, and ${cosines.toFixed(4)} in cosines.`);
  assert(Math.max(scores, cosines) < TOLERANCE);
}

function checkLibrary(project) {
  writeFileSync(join(project, "program.ts"), PROGRAM);
  const tsc = resolve("node_modules/typescript/bin/tsc");
  run(`node "${tsc}" --strict --module nodenext --target es2022 program.ts`, project);
  assert.deepEqual(JSON.parse(run("node program.js", project).stdout), ["Michael_Jordan", "/location"]);
}

async function checkServer(project) {
  const args = ["node_modules/sixhop/dist/cli/main.js", "serve", "--kb", "kb", "--port", "0"];
  const server = spawn(process.execPath, args, { cwd: project, env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [url] = await once(server.stdout, "data");
    const ask = async (path, request) => (await fetch(new URL(path, url), request)).text();
    assert.match(await ask("/"), /<script type="module">.{1000}/s);
    assert.match(await ask("/docs/static/swagger-ui-bundle.js"), /SwaggerUIBundle/);
    const [headers, body] = [{ "content-type": "application/json" }, '{"text":"Jordan led the Bulls."}'];
    assert.match(await ask("/api/link", { method: "POST", headers, body }), /Michael_Jordan/);
  } finally {
    server.kill();
  }
  await once(server, "exit");
}

/** The package finds its own files through `imports`, but for one that only `npm run services` reads. */
function checkFiles(installed) {
  const { "#neo4j-pom": _, ...imports } = JSON.parse(readFileSync("package.json", "utf8")).imports;
  const sources = execSync("git ls-files cypher models/weights", { encoding: "utf8" }).trim().split("\n");
  for (const path of [...Object.values(imports).filter((target) => !target.includes("*")), ...sources])
    assert(existsSync(join(installed, path)), `the package lacks ${path}`);
}

const { mentions: expected, stderr } = linkExamples(`node "${resolve("dist/cli/main.js")}"`, scratch);
assert.doesNotMatch(stderr, /onnxruntime-node/);
const tarball = run(`npm pack --silent --pack-destination "${scratch}"`).stdout.trim().split("\n").at(-1);
for (const [name, source] of Object.entries({
  tarball: join(scratch, tarball),
  git: `git+${pathToFileURL(".").href}`,
})) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }));
  assert.doesNotMatch(run(`${NPM} install "${source}"`, project).stderr, /EBADENGINE/);
  checkFiles(join(project, "node_modules/sixhop"));
  checkLinks(project, expected);
  checkLibrary(project);
  await checkServer(project);
}
console.error("Both installations work.");
