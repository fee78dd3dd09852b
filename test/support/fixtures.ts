import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { importFiles } from "../../importers/index.ts";
import { Linker } from "../../src/index.ts";
import { KnowledgeBase } from "../../src/kb/knowledge-base.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli/main.js");

export const example = (path) => join(ROOT, "examples", path);
export const stored = (path) => join(ROOT, "test/stored", path);
export const scratch = () => mkdtempSync(join(process.env.SIXHOP_TEST_SCRATCH!, "t-"));
export const toLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
export const fromLines = (lines) =>
  lines
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
export const exampleLines = (path) => fromLines(readFileSync(example(path), "utf8"));

export function file(name, content, folder = scratch()) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Imports files with no encoder, unless the options name one. */
export async function imported(paths, options = {}) {
  const directory = join(scratch(), "kb");
  return { directory, ...(await importFiles(paths, directory, { encoder: "none", ...options })) };
}

export async function kbOf(entities, options = {}) {
  return (await imported([file("entities.jsonl", toLines(entities))], options)).directory;
}

/** All that a KB holds of each entity, by id, with the ids that it links to. */
export async function contents(directory) {
  const kb = KnowledgeBase.open(directory);
  const { offsets, targets } = kb.graph.forward;
  const entities = Array.from(kb.tables.numbers(), (number) => {
    const { number: _number, isPopularityGiven: _given, anchors: _anchors, ...entity } = kb.entity(number);
    const links = Array.from(targets.subarray(offsets[number], offsets[number + 1]), (target) => kb.entity(target).id);
    return [entity.id, { ...entity, links: links.sort() }] as const;
  });
  await kb.close();
  return new Map(entities);
}

/** The link count of each entity that has this alias. */
export async function senses(directory, name) {
  const kb = KnowledgeBase.open(directory);
  const counts = new Map();
  for (const { entity, count } of kb.spellings(kb.folding.key(name)).flatMap((spelling) => spelling.senses)) {
    counts.set(kb.entity(entity).id, (counts.get(kb.entity(entity).id) ?? 0) + count);
  }
  await kb.close();
  return Object.fromEntries(counts);
}

export async function node(args, { input = "" as string | Buffer, env = {}, cwd = ROOT } = {}) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    timeout: 380_000,
    killSignal: "SIGKILL",
  });
  // A command that fails early never reads its input.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  // On a busy machine, any command may take long enough to report its progress.
  return { stdout, stderr: stderr.replace(/^(?!sixhop:).* \(\d+ (s|min)\)\n/gm, ""), status };
}

export const sixhop = (args, options = {}) => node([CLI, ...args], options);

/** A linker whose default profile is `bsaed`. */
export async function openBsaed(kb) {
  const linker = await Linker.open(kb);
  const link = linker.link.bind(linker);
  return Object.assign(linker, { link: (input, options = {}) => link(input, { profile: "bsaed", ...options }) });
}
