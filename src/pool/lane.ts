import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { SharedKb } from "../kb/knowledge-base.ts";
import type { Outcome, Task } from "./batch.ts";

/** One worker thread, as the pool sees it. It answers batches in the order they were sent. */
export class Lane {
  /** Set once the thread has ended. */
  failure: Error | undefined;
  readonly #worker: Worker;
  readonly #exited: Promise<void>;
  readonly #waiting: { resolve(outcomes: Outcome[]): void; reject(error: Error): void }[] = [];

  constructor(kb: SharedKb) {
    // The parent's own flags, such as --input-type, may not suit a thread.
    this.#worker = new Worker(createRequire(import.meta.url).resolve("#pool-thread"), { workerData: kb, execArgv: [] });
    this.#worker.on("message", (outcomes: Outcome[]) => {
      this.#waiting.shift()!.resolve(outcomes);
      // An idle thread does not keep the process alive.
      if (this.load === 0) this.#worker.unref();
    });
    this.#worker.on("error", (error) => (this.failure = error));
    this.#exited = new Promise((resolve) => {
      this.#worker.once("exit", () => {
        this.failure ??= new Error("a linking thread stopped");
        for (const waiting of this.#waiting.splice(0)) waiting.reject(this.failure);
        resolve();
      });
    });
    this.#worker.unref();
  }

  /** Batches sent and not yet answered. */
  get load(): number {
    return this.#waiting.length;
  }

  run(tasks: Task[]): Promise<Outcome[]> {
    return new Promise((resolve, reject) => {
      this.#worker.postMessage(tasks);
      this.#waiting.push({ resolve, reject });
      this.#worker.ref();
    });
  }

  /** Asks the thread to stop. Terminating it during an ONNX run would abort the whole process. */
  close(): Promise<void> {
    this.#worker.ref();
    this.#worker.postMessage(null);
    return this.#exited;
  }
}
