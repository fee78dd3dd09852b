import { type ChildProcess, spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { RedisServer } from "../scripts/services/redis.ts";
import { stopProcess } from "../scripts/services/server-process.ts";
import { connectRedis, memoryInfo } from "../workers/redis.ts";
import { liveWorkers } from "../workers/registry.ts";
import { peakDuring, privateMegabytes } from "./memory.ts";
import { CLI, sixhop, timed } from "./report.ts";
import type { Workspace } from "./workspace.ts";

interface Measures {
  seconds: number;
  workerMegabytes: number;
  redisMegabytes: number;
}

/** Times `submit -o` on workers that were just started, until its last result is on disk. */
export async function queued({ folder }: Workspace, kb: string, args: string[], threads: number[]): Promise<Measures> {
  const home = join(folder, "redis");
  rmSync(home, { recursive: true, force: true });
  const server = await RedisServer.create(home);
  await server.start();
  const redis = await connectRedis({ redis: server.env.REDIS_URL, patienceMs: 0, onNotice: () => {} });
  const start = (count: number): ChildProcess =>
    spawn(process.execPath, [CLI, "worker", "--kb", kb, "--threads", String(count)], {
      env: { ...process.env, ...server.env },
      stdio: "ignore",
    });
  const workers = threads.map(start);
  try {
    while ((await liveWorkers(redis)).length < workers.length) await setTimeout(50);
    const run = timed(() => sixhop(["submit", ...args], server.env));
    const [{ seconds }, workerMegabytes, redisBytes] = await Promise.all([
      run,
      peakDuring(run, () => privateMegabytes(workers[0].pid!)),
      peakDuring(run, async () => Number(await memoryInfo(redis, "used_memory"))),
    ]);
    return { seconds, workerMegabytes, redisMegabytes: redisBytes / 2 ** 20 };
  } finally {
    redis.disconnect();
    for (const worker of workers) await stopProcess(worker, "SIGTERM");
    await server.stop("SIGKILL");
  }
}
