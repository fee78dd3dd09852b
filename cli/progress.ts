import type { ImportProgress, OnProgress } from "../src/kb/build/report.ts";

const BAR_WIDTH = 16;
const TERMINAL_INTERVAL_MS = 100;
const LOG_INTERVAL_MS = 10_000;

/** A stage's pace says little before this. */
const SETTLING_SECONDS = 1;

export function duration(seconds: number): string {
  return seconds < 120
    ? `${Math.round(seconds)} s`
    : seconds < 7200
      ? `${Math.round(seconds / 60)} min`
      : `${(seconds / 3600).toFixed(1)} h`;
}

/** Tells a stage's rate and time left, from where it stood when it was first seen. */
class Pace {
  #first: (ImportProgress & { time: number }) | undefined;

  describe(progress: ImportProgress): string {
    const { stage, fraction, bytes } = progress;
    const time = performance.now() / 1000;
    if (stage !== this.#first?.stage || (this.#first.fraction === undefined) !== (fraction === undefined))
      this.#first = { ...progress, time };
    const seconds = time - this.#first.time;
    if (seconds < SETTLING_SECONDS) return stage;
    const gained = (fraction ?? 0) - (this.#first.fraction ?? 0);
    const rate = bytes ? `, ${((bytes - (this.#first.bytes ?? 0)) / seconds / 1e6).toFixed(1)} MB/s` : "";
    return stage + rate + (gained > 0 ? `, ${duration((Math.max(0, 1 - fraction!) / gained) * seconds)} left` : "");
  }
}

/** A progress bar on standard error. Into a file or pipe, it writes a plain line every ten seconds. */
export class Progress {
  readonly #started = performance.now();
  readonly #timer: NodeJS.Timeout;
  readonly #interval = process.stderr.isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS;
  #lastDrawn = performance.now();
  #label = "";
  #fraction: number | undefined;
  #isOnScreen = false;

  constructor() {
    this.#timer = setInterval(() => this.#draw(), TERMINAL_INTERVAL_MS).unref();
  }

  get seconds(): number {
    return (performance.now() - this.#started) / 1000;
  }

  update(label: string, fraction?: number): void {
    this.#label = label;
    this.#fraction = fraction;
    // The timer alone would not fire while the thread is busy.
    this.#draw();
  }

  /** Takes the bar off the screen, until the next update. */
  clear(): void {
    if (this.#isOnScreen) process.stderr.write("\r\x1b[K");
    this.#isOnScreen = false;
    this.#label = "";
  }

  stop(): void {
    clearInterval(this.#timer);
    this.clear();
  }

  #draw(): void {
    if (this.#label === "" || performance.now() - this.#lastDrawn < this.#interval) return;
    this.#lastDrawn = performance.now();
    const done = Math.min(1, this.#fraction ?? 0);
    const status = `${this.#fraction === undefined ? "" : `${Math.floor(done * 100)}% `}${this.#label} (${duration(this.seconds)})`;
    if (!process.stderr.isTTY) return console.error(status);
    const bar = "█".repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    process.stderr.write(`\r${`${bar} ${status}`.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
    this.#isOnScreen = true;
  }
}

/** Runs some work under a progress bar, and times it. */
export async function withProgress<T>(
  work: (onProgress: OnProgress) => Promise<T>,
): Promise<{ result: T; seconds: number }> {
  const progress = new Progress();
  const pace = new Pace();
  const result = await work((step) => progress.update(pace.describe(step), step.fraction)).finally(() =>
    progress.stop(),
  );
  return { result, seconds: progress.seconds };
}
