import type { Document, LinkedDocument } from "../documents/document.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import type { LinkOptions } from "../linking/options.ts";
import type { Pipeline } from "../linking/pipeline.ts";
import { errorOf } from "../threads/fault.ts";
import { Lane } from "../threads/lane.ts";
import { type Outcomes, runBatch, type Task } from "./batch.ts";

// Work is counted in characters, plus this much for each document.
const DOCUMENT_WORK = 100;
const BATCH_WORK = 8000;
/** Less waiting work than this is done sooner than a thread can start. */
const THREAD_WORK = 30_000;
/** A second batch waits in each thread, so that it never idles between two. */
const LANE_DEPTH = 2;

export const workOf = (text: string): number => text.length + DOCUMENT_WORK;

interface Job {
  task: Task;
  resolve(linked: LinkedDocument): void;
  reject(error: unknown): void;
}

/** Spreads documents over threads. They start only when work piles up; until then the calling thread does it. */
export class Pool {
  readonly #kb: KnowledgeBase;
  readonly #pipeline: Pipeline;
  readonly #threads: number;
  readonly #running = new Set<Promise<void>>();
  #lanes: Lane<Task[], Outcomes>[] = [];
  #queue: Job[] = [];
  #nextJob = 0;
  #queuedWork = 0;
  #isScheduled = false;
  #isBusyHere = false;

  constructor(kb: KnowledgeBase, pipeline: Pipeline, threads: number) {
    this.#kb = kb;
    this.#pipeline = pipeline;
    this.#threads = threads;
  }

  link(document: Document, options: LinkOptions): Promise<LinkedDocument> {
    return new Promise((resolve, reject) => {
      const enqueue = (): void => {
        this.#queue.push({ task: { document, options }, resolve, reject });
        this.#queuedWork += workOf(document.text);
      };
      // Here first, so that the encoder is downloaded once and with progress, not by each thread.
      this.#track(this.#pipeline.prepare(options).then(enqueue, reject));
    });
  }

  /** Finishes the work in hand, then stops the threads. */
  async close(): Promise<void> {
    for (this.#dispatch(); this.#running.size > 0; this.#dispatch()) await Promise.all(this.#running);
    await Promise.all(this.#lanes.splice(0).map((lane) => lane.close()));
  }

  /** Waits one turn of the event loop, so that documents which arrive together travel together. */
  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      this.#dispatch();
    });
  }

  #dispatch(): void {
    this.#lanes = this.#lanes.filter((lane) => !lane.failure);
    while (this.#queuedWork > 0 && !this.#isBusyHere) {
      const isPiledUp = this.#queuedWork >= THREAD_WORK && this.#queue.length - this.#nextJob > 1;
      const idlest = this.#lanes.reduce<Lane<Task[], Outcomes> | undefined>(
        (best, lane) => (best && best.load <= lane.load ? best : lane),
        undefined,
      );
      if (this.#threads > 1 && this.#lanes.length < this.#threads && (idlest ? idlest.load > 0 : isPiledUp)) {
        this.#start((tasks) => this.#runOnNewLane(tasks));
      } else if (!idlest) this.#start((tasks) => this.#runHere(tasks));
      else if (idlest.load < LANE_DEPTH) this.#start((tasks) => idlest.run(tasks));
      else return;
    }
  }

  async #runHere(tasks: Task[]): Promise<Outcomes> {
    this.#isBusyHere = true;
    const outcomes = await runBatch(this.#pipeline, tasks);
    this.#isBusyHere = false;
    return outcomes;
  }

  async #runOnNewLane(tasks: Task[]): Promise<Outcomes> {
    const lane = new Lane<Task[], Outcomes>("#pool-thread", this.#kb.share());
    this.#lanes.push(lane);
    return lane.run(tasks);
  }

  #takeBatch(): Job[] {
    const jobs: Job[] = [];
    for (let work = 0; work < BATCH_WORK && this.#nextJob < this.#queue.length; ) {
      const job = this.#queue[this.#nextJob++];
      jobs.push(job);
      work += workOf(job.task.document.text);
      this.#queuedWork -= workOf(job.task.document.text);
    }
    if (this.#nextJob * 2 >= this.#queue.length) {
      this.#queue = this.#queue.slice(this.#nextJob);
      this.#nextJob = 0;
    }
    return jobs;
  }

  #start(run: (tasks: Task[]) => Promise<Outcomes>): void {
    const jobs = this.#takeBatch();
    const settle = (outcome: Outcomes[number], i: number): void =>
      "value" in outcome ? jobs[i].resolve(outcome.value) : jobs[i].reject(errorOf(outcome.fault));
    this.#track(
      run(jobs.map(({ task }) => task)).then(
        (outcomes) => outcomes.forEach(settle),
        (error: unknown) => jobs.forEach((job) => job.reject(error)),
      ),
    );
  }

  /** Notes work that `close` must wait for, and after which there may be more to dispatch. */
  #track(work: Promise<void>): void {
    const running = work.then(() => {
      this.#running.delete(running);
      this.#schedule();
    });
    this.#running.add(running);
  }
}
