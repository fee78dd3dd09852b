import { jsonLog } from "../workers/log.ts";
import { QueueWorker } from "../workers/worker.ts";
import type { KbFlags } from "./output.ts";

export interface WorkerFlags extends KbFlags {
  neo4j?: string;
  threads?: number;
}

export async function workerCommand({ kb, ...flags }: WorkerFlags): Promise<void> {
  const log = jsonLog();
  const worker = await QueueWorker.start(kb, { ...flags, log });
  const signal = await new Promise<string>((resolve) => {
    const stop = (name: string): void => {
      // Without a listener, the next signal ends the process at once.
      process.off("SIGTERM", stop).off("SIGINT", stop);
      resolve(name);
    };
    process.on("SIGTERM", stop).on("SIGINT", stop);
  });
  log.info({ signal }, "finishing the batches in hand");
  await worker.stop();
  // BullMQ may still be trying to reach a Redis that is away.
  process.exit();
}
