import type { Logger } from "pino";
import type { Document } from "../src/documents/document.ts";
import { parseJson, stringifyJson } from "../src/files/json.ts";
import type { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { Child, Crash, type LinkedOutcome, Overrun } from "./child-process.ts";
import type { BatchEntry, RunSettings } from "./run.ts";

/** Links batches on one KB version in a child process, and finds the document that makes it crash or overrun. */
export class Supervisor {
  readonly kb: KnowledgeBase;
  /** Batches in hand at once: enough for every thread, and one more to start on. */
  readonly slots: number;
  readonly #threads: number;
  readonly #log: Logger;
  readonly #running = new Set<Promise<unknown>>();
  #turn: Promise<unknown> = Promise.resolve();
  #child: Child | undefined;
  #isClosed = false;

  constructor(kb: KnowledgeBase, threads: number, log: Logger) {
    this.kb = kb;
    this.slots = Math.ceil(threads / 2) + 1;
    this.#threads = threads;
    this.#log = log;
    this.#start();
  }

  /** Gives every document its outcome. It rejects only for a fault that is no document's, such as a missing model. */
  async link(entries: BatchEntry[], settings: RunSettings, timeLimit: number): Promise<LinkedOutcome[]> {
    try {
      return await this.#admit(this.slots, () => this.#call(entries, settings, timeLimit));
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      this.#log.warn({ cause: error.message }, "a batch failed; linking its documents one by one");
    }
    // With the process to itself, a document that fails is at fault.
    return this.#admit(1, async () => {
      const outcomes: LinkedOutcome[] = [];
      for (const entry of entries) outcomes.push(await this.#linkAlone(entry, settings, timeLimit));
      return outcomes;
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#child?.kill();
    await this.kb.close();
  }

  #start(): Child {
    if (this.#isClosed) throw new Error("the worker stopped");
    const { directory, manifest } = this.kb;
    const onOutput = (output: string): void => this.#log.warn({ output }, "the linking process printed");
    if (!this.#child || this.#child.failure)
      this.#child = new Child({ kb: { directory, manifest }, threads: this.#threads }, onOutput);
    return this.#child;
  }

  /** Starts some work in its turn, once fewer than `limit` are running. With a limit of 1, no other starts meanwhile. */
  #admit<T>(limit: number, work: () => Promise<T>): Promise<T> {
    const admitted = this.#turn.then(async () => {
      while (this.#running.size >= limit) await Promise.race(this.#running);
      this.#running.add(ended);
    });
    const result = admitted.then(work);
    const ended: Promise<unknown> = result.catch(() => {}).then(() => this.#running.delete(ended));
    this.#turn = limit === 1 ? ended : admitted;
    return result;
  }

  async #call(entries: BatchEntry[], settings: RunSettings, timeLimit: number): Promise<LinkedOutcome[]> {
    const child = this.#start();
    await child.prepare(settings.options);
    return child.link(entries, settings, timeLimit);
  }

  async #linkAlone(entry: BatchEntry, settings: RunSettings, timeLimit: number, tries = 2): Promise<LinkedOutcome> {
    try {
      return (await this.#call([entry], settings, timeLimit))[0];
    } catch (error) {
      if (!(error instanceof Crash) || this.#isClosed) throw error;
      // One crash may have come from outside, as when memory ran short.
      if (tries > 1 && !(error instanceof Overrun)) return this.#linkAlone(entry, settings, timeLimit, tries - 1);
      const [json, place] = entry;
      return {
        line: stringifyJson({ id: (parseJson(json) as Document).id, error: `${place}: ${error.message}` }),
        fault: "crashed",
      };
    }
  }
}
