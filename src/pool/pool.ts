import type { Document, LinkedMention } from "../documents/document.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import type { LinkOptions } from "../linking/options.ts";
import type { Pipeline } from "../linking/pipeline.ts";
import { errorOf } from "../threads/fault.ts";
import { Lane } from "../threads/lane.ts";
import { type Outcomes, type Packed, runBatch, type Task, unpack } from "./batch.ts";

// Work is counted in characters, plus this much for each document.
const DOCUMENT_WORK = 100;
export const BATCH_WORK = 8000;
/** Work that takes less than this is done before threads would pay for their start. */
const THREAD_MS = 1000;
/** What `fast` takes while its code is cold. A slower profile shows itself in its first batch. */
const LEAST_MS_A_WORK = 1 / 30;
/** A second batch waits in each thread, so that it never idles between two. */
const LANE_DEPTH = 2;

export const workOf = (text: string): number => text.length + DOCUMENT_WORK;

const workOfAll = (tasks: Task[]): number => tasks.reduce((sum, { document }) => sum + workOf(document.text), 0);

interface Job {
  task: Task;
  signal: AbortSignal | undefined;
  resolve(mentions: Packed): void;
  reject(error: unknown): void;
}

/** A thread, and the work that it has been sent and has not finished. */
interface Hand {
  lane: Lane<Task[], Outcomes>;
  work: number;
}

/** Nothing is put behind a long document, as another thread may be free much sooner. */
const hasRoom = ({ lane, work }: Hand): boolean => lane.load < LANE_DEPTH && work <= LANE_DEPTH * BATCH_WORK;

/** Spreads documents over threads. With a pipeline of its own, the calling thread does the work until it piles up. */
export class Pool {
  readonly #kb: KnowledgeBase;
  readonly #threads: number;
  readonly #here: Pipeline | undefined;
  readonly #running = new Set<Promise<void>>();
  readonly #prepared = new Map<string, Promise<unknown>>();
  #hands: Hand[] = [];
  #queue: Job[] = [];
  #nextJob = 0;
  #queuedWork = 0;
  #isScheduled = false;
  #isBusyHere = false;
  #msAWork = LEAST_MS_A_WORK;

  constructor(kb: KnowledgeBase, threads: number, here?: Pipeline) {
    this.#kb = kb;
    this.#threads = threads;
    this.#here = here;
  }

  link(document: Document, options: LinkOptions, signal?: AbortSignal): Promise<LinkedMention[]> {
    return new Promise<Packed>((resolve, reject) => {
      const enqueue = (): void => this.#enqueue({ task: { document, options }, signal, resolve, reject });
      this.#track(this.#prepare(options).then(enqueue, reject));
    }).then(unpack);
  }

  /** Finishes the work in hand, then stops the threads. */
  async close(): Promise<void> {
    for (this.#dispatch(); this.#running.size > 0; this.#dispatch()) await Promise.all(this.#running);
    await Promise.all([...this.#hands.splice(0).map(({ lane }) => lane.close()), this.#here?.close()]);
  }

  /** One thread loads a profile first, so that its models are downloaded once. */
  #prepare({ profile, types }: LinkOptions): Promise<unknown> {
    if (this.#here) return this.#here.prepare({ profile, types });
    const key = `${profile} ${types !== undefined}`;
    let prepared = this.#prepared.get(key);
    if (!prepared) {
      const task = { document: { text: "" }, options: { profile, types } };
      prepared = new Promise((resolve, reject) => this.#enqueue({ task, signal: undefined, resolve, reject }));
      prepared.catch(() => this.#prepared.delete(key));
      this.#prepared.set(key, prepared);
      this.#schedule();
    }
    return prepared;
  }

  #enqueue(job: Job): void {
    this.#queue.push(job);
    this.#queuedWork += workOf(job.task.document.text);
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
    this.#hands = this.#hands.filter(({ lane }) => !lane.failure);
    while (this.#queuedWork > 0 && !this.#isBusyHere) {
      const isPiledUp = this.#queuedWork * this.#msAWork >= THREAD_MS && this.#queue.length - this.#nextJob > 1;
      const [idlest] = this.#hands.filter(hasRoom).sort((a, b) => a.work - b.work);
      if (this.#here && this.#hands.length === 0 && !(this.#threads > 1 && isPiledUp))
        this.#start((tasks) => this.#runHere(tasks));
      else if (idlest?.work !== 0 && this.#hands.length < this.#threads) this.#start((tasks) => this.#runOn(tasks));
      else if (idlest) this.#start((tasks) => this.#runOn(tasks, idlest));
      else return;
    }
  }

  async #runHere(tasks: Task[]): Promise<Outcomes> {
    this.#isBusyHere = true;
    const start = performance.now();
    const outcomes = await runBatch(this.#here!, tasks);
    // A small batch may have spent most of its time on starting the encoder.
    this.#msAWork = Math.max(LEAST_MS_A_WORK, (performance.now() - start) / Math.max(BATCH_WORK, workOfAll(tasks)));
    this.#isBusyHere = false;
    return outcomes;
  }

  async #runOn(tasks: Task[], hand?: Hand): Promise<Outcomes> {
    if (!hand) this.#hands.push((hand = { lane: new Lane("#pool-thread", this.#kb.share()), work: 0 }));
    const work = workOfAll(tasks);
    hand.work += work;
    try {
      return await hand.lane.run(tasks);
    } finally {
      hand.work -= work;
    }
  }

  /** A small pile is divided among the threads, and a long document goes alone. */
  #takeBatch(): Job[] {
    const jobs: Job[] = [];
    for (let room = Math.min(BATCH_WORK, this.#queuedWork / this.#threads); room > 0; this.#nextJob++) {
      const job = this.#queue.at(this.#nextJob);
      const work = job ? workOf(job.task.document.text) : 0;
      if (!job || (work > BATCH_WORK && jobs.length > 0)) break;
      this.#queuedWork -= work;
      if (job.signal?.aborted) job.reject(job.signal.reason);
      else {
        jobs.push(job);
        room -= work;
      }
    }
    if (this.#nextJob * 2 >= this.#queue.length) {
      this.#queue = this.#queue.slice(this.#nextJob);
      this.#nextJob = 0;
    }
    return jobs;
  }

  #start(run: (tasks: Task[]) => Promise<Outcomes>): void {
    const jobs = this.#takeBatch();
    if (jobs.length === 0) return;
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
