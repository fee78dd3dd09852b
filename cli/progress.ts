import type { OnProgress } from "../src/kb/build/report.ts";

const BAR_WIDTH = 24;
const TERMINAL_INTERVAL_MS = 100;
const LOG_INTERVAL_MS = 10_000;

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
    const status = `${this.#fraction === undefined ? "" : `${Math.floor(done * 100)}% `}${this.#label}, ${Math.round(this.seconds)} s`;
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
  const result = await work(({ stage, fraction }) => progress.update(stage, fraction)).finally(() => progress.stop());
  return { result, seconds: progress.seconds };
}
