// Follows each page from top to bottom, with the commands and programs that its Markdown holds.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "@jest/globals";
import { push } from "../../src/neo4j.ts";
import { CLI, file, imported, node, ROOT, sixhop } from "../support/fixtures.ts";
import { cypher, newUrl } from "../support/neo4j.ts";
import { ownQueue } from "../support/queue.ts";
import { blocksOf, commandsOf, PAGES, textOf } from "./pages.ts";
import { newCache, newProject, OWN_GRAPH } from "./stand-ins.ts";

/** Synopses, other hosts, and fine-tuning, which `test/cross` runs. */
const NOT_RUN = /FILE|https:|--profile (accurate|mff|multitask)/;

const cache = newCache();
let kb;
beforeAll(async () => {
  kb = (await imported([join(newProject(), "dump.xml.bz2")], { encoder: undefined })).directory;
  await cypher(newUrl(), OWN_GRAPH);
});

/** A reader's project, with a KB in `kb`, and servers of the tests' own in the place of localhost's. */
async function reader() {
  const [cwd, neo4j, { server, start }] = [newProject(), newUrl(), await ownQueue()];
  cpSync(kb, join(cwd, "kb"), { recursive: true });
  const env = { ...process.env, ...server.env, NEO4J_URI: neo4j, SIXHOP_CACHE: cache, HF_HUB_OFFLINE: "1" };
  const localised = (text) => text.replaceAll("neo4j://localhost", neo4j).replaceAll("$NEO4J_URI#", `${neo4j}-`);
  return { cwd, env, neo4j, start, localised };
}

// Training is slow, and no later command needs it, so one that an earlier page has is not run again.
const trained = new Set();
const isNew = (command) => !command.startsWith("sixhop train") || trained.size < trained.add(command).size;
const WALKS = PAGES.filter((page) => !page.includes("zh-CN"))
  .map((page) => ({ page, commands: commandsOf(page).filter((command) => !NOT_RUN.test(command) && isNew(command)) }))
  .filter(({ commands }) => commands.length > 0);

test.each(WALKS)("the commands of $page work", async ({ page, commands }) => {
  const { cwd, env, neo4j, start, localised } = await reader();
  if (page.includes("updating")) await push(kb, { neo4j });
  const warnings: string[] = [];
  let server = "";
  for (const command of commands) {
    const args = command.replace("KB", "kb").split(" ").slice(1);
    if (args[0] === "worker") await start(args, env, cwd).says("ready");
    else if (args[0] === "serve")
      [server] = await once(createInterface(start([...args, "--port", "0"], env, cwd).child.stdout), "line");
    else {
      const line = localised(command)
        .replace(/^sixhop/, `"${process.execPath}" "${CLI}"`)
        .replace(/^curl/, "curl --fail --noproxy '*'")
        .replace("localhost:8660", server);
      const { stderr } = await promisify(execFile)("sh", ["-c", line], { cwd, env });
      warnings.push(...(stderr.match(/^sixhop: (?!the run \S+ waits).*/gm) ?? []));
    }
  }
  expect(warnings).toEqual([]);
});

test("the TypeScript examples compile strictly, libraries included, and run", async () => {
  const { cwd, env, localised } = await reader();
  const programs = PAGES.flatMap((page) => blocksOf(page, "ts")).map((text, i) =>
    file(`${i}.ts`, localised(text), cwd),
  );
  const tsc = [join(ROOT, "node_modules/typescript/bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2022"];
  expect(await node([...tsc, ...programs], { cwd })).toMatchObject({ stdout: "", status: 0 });
  expect(programs.length).toBeGreaterThan(4);
  for (const program of programs) {
    const { stderr, status } = await node([program.replace(/ts$/, "js")], { cwd, env });
    expect({ program, status, stderr }).toMatchObject({ status: 0 });
  }
});

test("the commands that are not run have the options that the docs give them", async () => {
  const run = WALKS.flatMap(({ commands }) => commands);
  const helps = new Map<string, string>();
  for (const command of PAGES.flatMap(commandsOf).filter((each) => !run.includes(each))) {
    const [, name] = /^sixhop ((?:types )?\w+)/.exec(command)!;
    if (!helps.has(name)) helps.set(name, (await sixhop([...name.split(" "), "--help"])).stdout);
    for (const word of [`sixhop ${name}`, ...(command.match(/--[\w-]+/g) ?? [])])
      expect(helps.get(name)).toContain(`${word} `);
  }
});

test.each([...PAGES, "ARCHITECTURE.md"])("every link of %s leads to a file and a heading", (page) => {
  const anchorsOf = (path) =>
    Array.from(textOf(path).matchAll(/^#+ (.*)/gm), ([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} -]/gu, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...textOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
