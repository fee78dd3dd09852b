import type { Redis } from "ioredis";
import { withIndexes } from "../src/documents/check.ts";
import type { FailedDocument, LinkedDocument } from "../src/documents/document.ts";
import { parseJson } from "../src/files/json.ts";
import { validate } from "../src/files/schema.ts";
import { type CollectOptions, collect } from "./collect.ts";
import { Cursor, checkStillThere, type Output } from "./collectors.ts";
import { type Documents, inputOfDocuments, inputOfFiles } from "./input.ts";
import { Jobs } from "./jobs.ts";
import type { Ledger } from "./ledger.ts";
import { connectRedis, explained } from "./redis.ts";
import { allRuns, liveWorkers, runNamed, type WorkerStatus } from "./registry.ts";
import { checkNotCancelled, isComplete, timeLimitSchema } from "./run.ts";
import { type RunStatus, readStatus, someFailures, statusOf } from "./status.ts";
import { type SubmitOptions, submit } from "./submit.ts";

/** Outlasts a restart of Redis. */
const PATIENCE_MS = 120_000;

export interface QueueOptions {
  /** The default is REDIS_URL. */
  redis?: string;
  /** Hears that the connection is lost, and is being tried again. */
  onNotice?: (message: string) => void;
}

/**
 * The runs on one Redis server.
 *
 * @example
 * const queue = await LinkQueue.connect();
 * await queue.submitFiles(["articles.jsonl"], { run: "news", output: "links.jsonl" });
 * await queue.close();
 */
export class LinkQueue {
  readonly #redis: Redis;

  private constructor(redis: Redis) {
    this.#redis = redis;
  }

  static async connect({ redis, onNotice = () => {} }: QueueOptions = {}): Promise<LinkQueue> {
    return new LinkQueue(await connectRedis({ redis, onNotice, patienceMs: PATIENCE_MS }));
  }

  /** Streams files and folders into a run. Submitting a run again adds only what it lacks. */
  submitFiles(paths: string[], options: SubmitOptions = {}): Promise<RunStatus> {
    return this.#explaining(() => submit(this.#redis, inputOfFiles(paths, options), options));
  }

  /** The same for texts and documents, with offsets as string indexes. */
  submit(documents: Documents, options: SubmitOptions = {}): Promise<RunStatus> {
    return this.#explaining(() => submit(this.#redis, inputOfDocuments(documents), options));
  }

  /** Every run, the oldest first. */
  runs(): Promise<RunStatus[]> {
    return this.#explaining(async () => {
      const workers = await this.workers();
      return (await allRuns(this.#redis)).map((run) => statusOf(run, workers));
    });
  }

  workers(): Promise<WorkerStatus[]> {
    return this.#explaining(() => liveWorkers(this.#redis));
  }

  /** One run, with the reasons of its first 100 failures. */
  status(run: string): Promise<RunStatus & { failures: FailedDocument[] }> {
    return this.#onRun(run, async (ledger) => ({
      ...(await readStatus(ledger)),
      failures: await someFailures(ledger),
    }));
  }

  /** Yields the results that are ready, in input order, and leaves them in Redis. CCKS rows stay in their own format. */
  async *results(run: string): AsyncIterable<LinkedDocument | FailedDocument> {
    const ledger = await this.#onRun(run, async (found) => found);
    const state = await ledger.state();
    checkStillThere(state, 0);
    for await (const lines of new Cursor(state).read(ledger, state)) {
      for (const result of lines.map((line) => parseJson(line) as LinkedDocument | FailedDocument)) {
        yield "mentions" in result ? withIndexes(result) : result;
      }
    }
  }

  /** Moves results into a file, going on from the last collection. A function gets their lines, and they stay in Redis. */
  collect(run: string, output: Output, options: CollectOptions = {}): Promise<RunStatus> {
    return this.#onRun(run, (ledger) => collect(ledger, output, options));
  }

  /** Queues again the documents that crashed or ran out of time, and gives their number. */
  retry(run: string, { timeLimit }: { timeLimit?: number } = {}): Promise<number> {
    return this.#onRun(run, async (ledger) => {
      checkNotCancelled(await ledger.state());
      if (timeLimit !== undefined)
        await ledger.update({ timeLimit: validate(timeLimitSchema, timeLimit, { file: "timeLimit" }) });
      return Jobs.using(ledger, (jobs) => jobs.retryAll());
    });
  }

  /** Drops the documents that are not done. The results so far can still be collected. */
  cancel(run: string): Promise<RunStatus> {
    return this.#onRun(run, async (ledger) => {
      if (!isComplete(await ledger.state())) await ledger.update({ isCancelled: 1 });
      await Jobs.using(ledger, (jobs) => jobs.obliterate());
      return readStatus(ledger);
    });
  }

  /** Removes all that Redis holds of a run, and gives its last status. What was recorded in Neo4j stays. */
  remove(run: string): Promise<RunStatus> {
    return this.#onRun(run, async (ledger) => {
      const status = await readStatus(ledger);
      await Jobs.using(ledger, (jobs) => jobs.removeRun());
      return status;
    });
  }

  async close(): Promise<void> {
    if (this.#redis.status === "ready") await this.#redis.quit();
    else if (this.#redis.status !== "end") this.#redis.disconnect();
  }

  #onRun<T>(run: string, work: (ledger: Ledger) => Promise<T>): Promise<T> {
    return this.#explaining(async () => work(await runNamed(this.#redis, run)));
  }

  async #explaining<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw explained(error, this.#redis);
    }
  }
}
