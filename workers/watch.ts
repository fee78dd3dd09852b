import { setTimeout } from "node:timers/promises";
import type { Jobs } from "./jobs.ts";
import type { Ledger } from "./ledger.ts";
import { liveWorkers } from "./registry.ts";
import { hasWork, LostWorkError, type RunState } from "./run.ts";
import { type RunStatus, statusOf } from "./status.ts";

const [MIN_POLL_MS, MAX_POLL_MS] = [50, 1000];
/** How long something must last before it is believed. */
const GRACE_MS = 2000;

export interface WatchOptions {
  onStatus?: (status: RunStatus) => void;
  /** Hears why a run waits, and that lost work is submitted again. */
  onNotice?: (message: string) => void;
}

/** Follows a run for someone who waits: it reports progress, says why there is none, and notices lost jobs. */
export class Watch {
  readonly #ledger: Ledger;
  readonly #jobs: Jobs;
  readonly #options: WatchOptions;
  #dueAt = 0;
  #jobsSeenAt = performance.now();
  #hindrance = { text: "", since: 0, isSaid: false };

  constructor(ledger: Ledger, jobs: Jobs, options: WatchOptions) {
    this.#ledger = ledger;
    this.#jobs = jobs;
    this.#options = options;
  }

  get isDue(): boolean {
    return performance.now() >= this.#dueAt;
  }

  /** The run's state, once the next look is due. */
  async look(): Promise<RunState> {
    if (!this.isDue) await setTimeout(this.#dueAt - performance.now());
    const now = performance.now();
    const run = await this.#ledger.state();
    const status = statusOf(run, await liveWorkers(this.#ledger.redis));
    this.#options.onStatus?.(status);
    // A few looks while the queued work lasts keep the workers fed, and more would only take their time.
    const queuedMs = status.rate ? (1000 * (run.documents - run.done)) / status.rate : 0;
    this.#dueAt = now + Math.min(MAX_POLL_MS, Math.max(MIN_POLL_MS, queuedMs / 8));

    const text = status.hindrance ?? "";
    if (text !== this.#hindrance.text) this.#hindrance = { text, since: now, isSaid: false };
    if (!this.#hindrance.isSaid && text !== "" && now - this.#hindrance.since > GRACE_MS) {
      this.#hindrance.isSaid = true;
      this.#options.onNotice?.(`the run ${run.name} waits: ${text}`);
    }

    if (run.isCancelled || !hasWork(run) || !(await this.#jobs.isEmpty())) this.#jobsSeenAt = performance.now();
    else if (now - this.#jobsSeenAt > GRACE_MS && hasWork(await this.#ledger.state()))
      throw new LostWorkError("Redis has lost some jobs of the run");
    return run;
  }
}
