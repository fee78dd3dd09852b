// A run's BullMQ queue. It only hands batches out; the ledger says what is done.
import { Queue, Worker } from "bullmq";
import type { Ledger } from "./ledger.ts";
import type { Batch } from "./run.ts";

const PREFIX = "sixhop:jobs";
/** The process that holds a lock never links, so a short one is safe, and a dead worker's batches soon move on. */
const LOCK_MS = 10_000;
const FOREVER = 1e9;

export class Jobs {
  readonly #ledger: Ledger;
  readonly #queue: Queue<Batch>;

  private constructor(ledger: Ledger) {
    const { redis, id } = (this.#ledger = ledger);
    this.#queue = new Queue<Batch>(id, {
      connection: redis,
      prefix: PREFIX,
      streams: { events: { maxLen: 100 } },
      // A fault that reaches BullMQ is a worker's, not the batch's, and that worker backs off by itself.
      defaultJobOptions: {
        attempts: FOREVER,
        backoff: 1000,
        stackTraceLimit: 1,
        removeOnComplete: true,
        removeOnFail: true,
      },
    });
    // The command that fails has the error too.
    this.#queue.on("error", () => {});
  }

  static async using<T>(ledger: Ledger, work: (jobs: Jobs) => Promise<T>): Promise<T> {
    const jobs = new Jobs(ledger);
    return work(jobs).finally(() => jobs.#queue.close());
  }

  /** Adding a batch that is still queued does nothing. */
  async add(batch: Batch): Promise<void> {
    await this.#queue.add("batch", batch, { jobId: `batch-${batch.number}` });
  }

  /** Queues each failure that a retry may mend, ahead of the batches that wait. Gives their number. */
  async retryAll(): Promise<number> {
    let count = 0;
    for await (const failure of this.#ledger.failures()) {
      if (!(await this.#ledger.retry(failure))) continue;
      await this.#queue.add("retry", failure.batch, { jobId: `retry-${failure.token}`, lifo: true });
      count++;
    }
    return count;
  }

  async isEmpty(): Promise<boolean> {
    return (await this.#queue.getJobCountByTypes("waiting", "active", "delayed")) === 0;
  }

  /** Draining comes first, as it works also on a Redis that is full. */
  async obliterate(): Promise<void> {
    await this.#queue.drain(true);
    await this.#queue.obliterate({ force: true });
  }

  async removeRun(): Promise<void> {
    await this.#ledger.remove();
    await this.obliterate();
  }
}

/** Takes a run's batches until it is closed. One for which `work` fails goes back. */
export function consume(
  { redis, id }: Ledger,
  concurrency: number,
  work: (batch: Batch) => Promise<void>,
): Worker<Batch> {
  return new Worker<Batch>(id, ({ data }) => work(data), {
    connection: redis,
    prefix: PREFIX,
    concurrency,
    lockDuration: LOCK_MS,
    stalledInterval: LOCK_MS / 4,
    maxStalledCount: FOREVER,
    runRetryDelay: 1000,
  });
}
