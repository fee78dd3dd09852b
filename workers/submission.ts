import type { FailedDocument } from "../src/documents/document.ts";
import { InputError } from "../src/errors.ts";
import { cutBatches, summaryOf } from "./batches.ts";
import { type Collector, Cursor } from "./collectors.ts";
import type { RunInput } from "./input.ts";
import type { Jobs } from "./jobs.ts";
import type { Ledger } from "./ledger.ts";
import { fullError, isNearlyFull } from "./redis.ts";
import { HEARTBEAT_MS } from "./registry.ts";
import { type Batch, checkNotCancelled, hasWork, isComplete, LostWorkError, type RunState } from "./run.ts";
import { Watch, type WatchOptions } from "./watch.ts";

export interface SubmissionOptions extends WatchOptions {
  backlogBytes: number;
  waits: boolean;
  collector: Collector | undefined;
  writesFile: boolean;
  onFailure: (failure: FailedDocument) => void;
}

function otherInput(name: string, batch?: Batch): InputError {
  const places = batch?.entries.flatMap(([, place]) => place ?? []) ?? [];
  const where = places.length > 0 ? `between ${places[0]} and ${places.at(-1)}` : "at its end";
  return new InputError(
    `the input differs from that of the run ${name}, ${where}; give the same input, with any new documents last, or another --run`,
  );
}

/** One pass over a run's input, which adds what Redis lacks. Throws `LostWorkError` if another pass is needed. */
export class Submission {
  readonly #ledger: Ledger;
  readonly #jobs: Jobs;
  readonly #options: SubmissionOptions;
  readonly #watch: Watch;
  #batches = 0;
  #documents = 0;
  #heldBytes = 0;
  #isCollected = false;
  #isHeldBack = false;
  #isRedisFull = false;

  constructor(ledger: Ledger, jobs: Jobs, options: SubmissionOptions) {
    this.#ledger = ledger;
    this.#jobs = jobs;
    this.#options = options;
    this.#watch = new Watch(ledger, jobs, options);
  }

  async run(input: RunInput, start: RunState): Promise<void> {
    const { waits, collector, writesFile } = this.#options;
    const beat = (): Promise<void> =>
      this.#ledger.submitting(this.#documents / (input.fraction() || 1), this.#isHeldBack, writesFile);
    const timer = setInterval(() => void beat().catch(() => {}), HEARTBEAT_MS);
    try {
      await beat();
      await this.#follow(start);
      await this.#addAll(input, start);
      for (let isOver = false; !isOver; ) {
        const run = await this.#follow(await this.#watch.look());
        if (!run.isSealed) await this.#ledger.seal(this.#batches);
        isOver = !waits || (isComplete(run) && this.#isCollected);
      }
      await collector?.finish();
    } finally {
      clearInterval(timer);
    }
    await this.#ledger.update({ submitterAt: 0 });
  }

  async #addAll(input: RunInput, { name, retrying, settings, format }: RunState): Promise<void> {
    const summaries = await this.#ledger.summaries();
    if (retrying > 0) await this.#jobs.retryAll();
    for await (const batch of cutBatches(input.entries(format), summaries, settings.options, this.#options.onFailure)) {
      if (batch.number >= summaries.length) {
        await this.#waitForRoom();
        this.#heldBytes = await this.#ledger.append(batch);
      } else if (summaryOf(batch) !== summaries[batch.number]) throw otherInput(name, batch);
      if (batch.number >= summaries.length || !(await this.#ledger.isDone(batch))) await this.#jobs.add(batch);
      [this.#batches, this.#documents] = [batch.number + 1, batch.first + batch.entries.length];
      if (this.#watch.isDue && this.#batches >= summaries.length) await this.#follow(await this.#watch.look());
    }
    if (this.#batches < summaries.length) throw otherInput(name);
    await this.#ledger.seal(this.#batches);
  }

  /** Checks the run's state against what was submitted, and collects. */
  async #follow(run: RunState): Promise<RunState> {
    checkNotCancelled(run);
    if (run.batches < this.#batches) throw new LostWorkError("Redis has lost the last batches of the run");
    this.#heldBytes = run.heldBytes;
    this.#isRedisFull = await isNearlyFull(this.#ledger.redis);
    this.#isCollected = (await this.#options.collector?.take(run)) ?? true;
    return run;
  }

  async #waitForRoom(): Promise<void> {
    const { backlogBytes, collector } = this.#options;
    const isFull = (): boolean => this.#isRedisFull || this.#heldBytes >= backlogBytes;
    while (isFull()) {
      const run = await this.#follow(await this.#watch.look());
      if (!isFull()) break;
      if (!hasWork(run) && run.collectedBatches === run.batches) {
        if (this.#isRedisFull) throw fullError(this.#ledger.redis);
        throw new InputError(
          `failed documents fill the backlog of the run ${run.name}; retry them, or raise --backlog`,
        );
      }
      const makesRoom = await (collector ? collector.makeRoom() : this.#dropRecorded(run));
      this.#isHeldBack = !makesRoom && !hasWork(run);
    }
    this.#isHeldBack = false;
  }

  /** Results that are in Neo4j need not stay, unless a file has claimed them. */
  async #dropRecorded(run: RunState): Promise<boolean> {
    if (!run.settings.record || run.claims > 0) return false;
    const cursor = new Cursor(run);
    for await (const _ of cursor.read(this.#ledger, run)) await this.#ledger.release(0, cursor, "Neo4j");
    return true;
  }
}
