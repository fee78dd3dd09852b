import { on } from "node:events";
import { createRequire } from "node:module";
import { parentPort, Worker } from "node:worker_threads";
import { errorOf, type Outcome, outcomeOf } from "./fault.ts";

/** Most of what a thread allocates dies young, and with more room it is never copied. */
const YOUNG_GENERATION_MB = 96;

/** One worker thread, as its owner sees it. It answers requests in the order they were sent. */
export class Lane<Request, Reply> {
  /** Set once the thread has ended. */
  failure: Error | undefined;
  readonly #worker: Worker;
  readonly #exited: Promise<void>;
  readonly #waiting: { resolve(reply: Reply): void; reject(error: Error): void }[] = [];
  #isClosing = false;

  /** `program` is one of the package's `imports`, and calls `serve`. */
  constructor(program: string, workerData: unknown) {
    this.#worker = new Worker(createRequire(import.meta.url).resolve(program), {
      workerData,
      // The parent's own flags, such as --input-type, may not suit a thread.
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    this.#worker.on("message", (outcome: Outcome<Reply>) => {
      const waiting = this.#waiting.shift()!;
      if ("value" in outcome) waiting.resolve(outcome.value);
      else waiting.reject(errorOf(outcome.fault));
      // An idle thread does not keep the process alive.
      if (this.load === 0 && !this.#isClosing) this.#worker.unref();
    });
    this.#worker.on("error", (error: Error) => (this.failure = error));
    this.#exited = new Promise((resolve) => {
      this.#worker.once("exit", () => {
        this.failure ??= new Error("a thread stopped");
        for (const waiting of this.#waiting.splice(0)) waiting.reject(this.failure);
        resolve();
      });
    });
    this.#worker.unref();
  }

  /** Requests sent and not yet answered. */
  get load(): number {
    return this.#waiting.length;
  }

  run(request: Request): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.#worker.postMessage(request);
      this.#waiting.push({ resolve, reject });
      this.#worker.ref();
    });
  }

  /** Asks the thread to stop. Terminating it during an ONNX run would abort the whole process. */
  close(): Promise<void> {
    this.#isClosing = true;
    this.#worker.ref();
    this.#worker.postMessage(null);
    return this.#exited;
  }
}

/** The thread's side of a lane. It answers each request in turn, until it is asked to stop. */
export async function serve<Request, Reply>(answer: (request: Request) => Reply | Promise<Reply>): Promise<void> {
  for await (const [request] of on(parentPort!, "message") as AsyncIterable<[Request | null]>) {
    if (request === null) break;
    parentPort!.postMessage(await outcomeOf(() => answer(request)));
  }
}
