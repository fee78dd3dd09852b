import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { afterEach } from "@jest/globals";
import { RedisServer } from "../../scripts/services/redis.ts";
import { stopProcess } from "../../scripts/services/server-process.ts";
import { LinkQueue } from "../../workers/index.ts";
import { CLI, exampleLines, file, ROOT, scratch, sixhop, toLines } from "./fixtures.ts";

const cleanUps: (() => Promise<unknown>)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export async function until(holds) {
  const deadline = performance.now() + 240_000;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`never came true: ${holds}`);
    await setTimeout(25);
  }
}

export function documentsOf(count) {
  const examples = exampleLines("en/documents.jsonl");
  return Array.from({ length: count }, (_, id) => ({ id, text: `😀 ${examples[id % examples.length].text}` }));
}

export const inputOf = (count) => file("in.jsonl", toLines(documentsOf(count)));

/** A Redis server for one test, with ways to run commands on it. All of it ends with the test. */
export async function ownQueue() {
  const folder = scratch();
  const server = await RedisServer.create(folder);
  await server.start();
  const queue = await LinkQueue.connect({ redis: server.env.REDIS_URL });
  cleanUps.push(
    () => server.stop("SIGKILL"),
    () => queue.close(),
  );
  /** Starts a command in the background. `lines` are those of its standard error so far. */
  const start = (args, env = {}, cwd = ROOT) => {
    const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...server.env, ...env } });
    const lines: string[] = [];
    child.stdout.resume();
    createInterface(child.stderr).on("line", (line) => lines.push(line));
    cleanUps.push(() => stopProcess(child, "SIGKILL"));
    const says = (text) => until(() => lines.some((line) => line.includes(text)));
    const status = () => until(() => child.exitCode !== null).then(() => child.exitCode);
    return { child, lines, says, status };
  };
  const run = (args, input = "") => sixhop(args, { env: server.env, input });
  return { server, folder, queue, start, run, output: join(scratch(), "out.jsonl") };
}
