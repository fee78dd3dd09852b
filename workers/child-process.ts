import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import type { SharedKb } from "../src/kb/knowledge-base.ts";
import type { LinkOptions } from "../src/linking/options.ts";
import type { DocumentRow } from "../src/neo4j/document-row.ts";
import type { BatchEntry, Outcome, RunSettings } from "./run.ts";

export interface ChildSetup {
  kb: SharedKb;
  threads: number;
}

export interface LinkedOutcome extends Outcome {
  /** For a run that is recorded. */
  row?: DocumentRow;
}

export interface Request {
  id: number;
  entries: BatchEntry[];
  settings: RunSettings;
}

export type Reply = { id: number } & ({ outcomes: LinkedOutcome[] } | { error: string; isPassing: boolean });

/** A failure that one of the documents in hand may have caused. */
export class Crash extends Error {}
export class Overrun extends Crash {}

/** One linking process, as its worker sees it. */
export class Child {
  /** Set once the process has ended, or is being ended. */
  failure: Crash | undefined;
  readonly #process: ChildProcess;
  readonly #exited: Promise<void>;
  readonly #waiting = new Map<number, (reply: Reply | Crash) => void>();
  readonly #prepared = new Set<string | undefined>();
  #nextId = 0;

  /** `onOutput` hears each line that the process prints. */
  constructor(setup: ChildSetup, onOutput: (line: string) => void) {
    this.#process = fork(createRequire(import.meta.url).resolve("#worker-child"), [JSON.stringify(setup)], {
      serialization: "advanced",
      // By default, each thread's heap may grow to four times what is live before it is collected.
      execArgv: ["--heap-growing-percent=50"],
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    if (this.#process.stderr) createInterface(this.#process.stderr).on("line", onOutput);
    this.#process.on("message", (reply: Reply) => this.#waiting.get(reply.id)?.(reply));
    this.#exited = new Promise((resolve) => {
      const end = (cause: string): void => {
        this.failure ??= new Crash(`the linking process crashed (${cause})`);
        for (const settle of this.#waiting.values()) settle(this.failure);
        resolve();
      };
      this.#process.once("exit", (status, signal) => end(signal ?? `exit status ${status}`));
      this.#process.on("error", (error) => end(error.message));
    });
  }

  /** Loads what a profile needs, with no time limit, as that may be a download. A failure here is no document's. */
  async prepare({ profile }: LinkOptions): Promise<void> {
    if (this.#prepared.has(profile)) return;
    await this.link([['{"text":"A name."}', ""]], { options: { profile } }).catch((error: Error) => {
      throw new Error(error.message);
    });
    this.#prepared.add(profile);
  }

  /** Past `seconds`, the process is killed: nothing less stops native code. */
  link(entries: BatchEntry[], settings: RunSettings, seconds?: number): Promise<LinkedOutcome[]> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      const id = this.#nextId++;
      const overrun = (): void => void this.kill(new Overrun(`it ran past the time limit of ${seconds} s`));
      const timer = seconds === undefined ? undefined : setTimeout(overrun, seconds * 1000);
      this.#waiting.set(id, (reply) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        if (reply instanceof Crash) reject(reply);
        else if ("outcomes" in reply) resolve(reply.outcomes);
        else reject(reply.isPassing ? new Error(reply.error) : new Crash(reply.error));
      });
      // If the process is gone, its exit settles the request.
      this.#process.send({ id, entries, settings } satisfies Request, () => {});
    });
  }

  kill(reason = new Crash("the worker stopped")): Promise<void> {
    this.failure ??= reason;
    this.#process.kill("SIGKILL");
    return this.#exited;
  }
}
