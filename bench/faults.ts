// A recorded run during which everything fails once. The tests run it small, and the benchmarks large.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Neo4jServer } from "../scripts/services/neo4j.ts";
import { RedisServer } from "../scripts/services/redis.ts";
import { stopProcess } from "../scripts/services/server-process.ts";
import { LinkQueue } from "../workers/index.ts";

const LOST_BYTES = 300_000;

export interface FaultyRun {
  cli: string;
  /** A Neo4j URL on that server, which is running. */
  kb: string;
  neo4j: Neo4jServer;
  input: string;
  documents: number;
  output: string;
  /** For Redis's files. */
  folder: string;
}

/** As a power cut would, which takes the writes that were not yet synced. */
function loseLastWrites(folder: string): void {
  const logs = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith("incr.aof"));
  const path = join(folder, logs.sort().at(-1)!);
  truncateSync(path, Math.max(0, statSync(path).size - LOST_BYTES));
}

/** Gives the documents that were done at each fault, and the last submitter's exit status. */
export async function runWithFaults(
  run: FaultyRun,
): Promise<{ faults: Record<string, number>; status: number | null }> {
  const { cli, kb, neo4j, input, documents, output, folder } = run;
  const redis = await RedisServer.create(folder);
  await redis.start();
  const children: ChildProcess[] = [];
  const start = (...args: string[]): ChildProcess => {
    const env = { ...process.env, ...neo4j.env, ...redis.env };
    children.push(spawn(process.execPath, [cli, ...args], { env, stdio: "ignore" }));
    return children.at(-1)!;
  };
  const startWorker = (): ChildProcess => start("worker", "--kb", kb, "--threads", "1");
  const startSubmitter = (): ChildProcess =>
    start("submit", input, "--run", "faults", "--record", "--backlog", "1", "-o", output);
  const workers = [startWorker(), startWorker()];
  let submitter = startSubmitter();
  const killWorker = async (): Promise<void> => {
    await stopProcess(workers.shift(), "SIGKILL");
    workers.push(startWorker());
  };
  const steps: Record<string, () => Promise<void>> = {
    "the submitter is killed": async () => {
      await stopProcess(submitter, "SIGKILL");
      submitter = startSubmitter();
    },
    "Redis is killed, and loses its last writes": async () => {
      await redis.stop("SIGKILL");
      loseLastWrites(folder);
      await redis.start();
    },
    "a worker is killed": killWorker,
    "Neo4j is killed": () => neo4j.stop("SIGKILL").then(() => neo4j.start()),
    "the other worker is killed": killWorker,
  };

  const queue = await LinkQueue.connect({ redis: redis.env.REDIS_URL });
  const faults: Record<string, number> = {};
  try {
    for (const [i, [fault, cause]] of Object.entries(steps).entries()) {
      do faults[fault] = await setTimeout(50).then(async () => (await queue.runs()).at(0)?.done ?? 0);
      while (faults[fault] < (documents * (i + 1)) / 7 && submitter.exitCode === null);
      await cause();
    }
    if (submitter.exitCode === null) await once(submitter, "exit");
    return { faults, status: submitter.exitCode };
  } finally {
    await queue.close();
    for (const child of children) await stopProcess(child, "SIGKILL");
    await redis.stop("SIGKILL");
  }
}
