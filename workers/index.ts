// The public `sixhop/workers`.
export type { CollectOptions } from "./collect.ts";
export { LinkQueue, type QueueOptions } from "./queue.ts";
export type { WorkerStatus } from "./registry.ts";
export type { RunStatus } from "./status.ts";
export type { SubmitOptions } from "./submit.ts";
export { QueueWorker, type WorkerOptions } from "./worker.ts";
