import { jsonLog } from "../workers/log.ts";
import { QueueWorker } from "../workers/worker.ts";
import type { KbFlags } from "./output.ts";
import { stopSignal } from "./signals.ts";

export interface WorkerFlags extends KbFlags {
  neo4j?: string;
  threads?: number;
}

export async function workerCommand({ kb, ...flags }: WorkerFlags): Promise<void> {
  const log = jsonLog();
  const worker = await QueueWorker.start(kb, { ...flags, log });
  log.info({ signal: await stopSignal() }, "finishing the batches in hand");
  await worker.stop();
  // BullMQ may still be trying to reach a Redis that is away.
  process.exit();
}
