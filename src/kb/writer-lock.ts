import { existsSync, rmSync, statSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { KbError } from "../errors.ts";
import { type Lease, liveLeases, writeLease } from "./leases.ts";

const WRITER = "writer";
const HEARTBEAT_MS = 5000;
/** After this, a writer counts as dead: it was on another machine, or its process id has been given to another. */
const SILENCE_MS = 120_000;

/** Another live writer's lease. Times are compared between files, as machines' clocks differ. */
function rivalOf(directory: string, own: string): Lease | undefined {
  const heard = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return liveLeases(directory).find(({ folder, path }) => {
    if (folder !== WRITER || path === own) return false;
    if (heard(own) - heard(path) < SILENCE_MS) return true;
    rmSync(path, { force: true });
    return false;
  });
}

/** The right to write a KB directory, which one process has at a time. */
export class WriterLock {
  readonly #path: string;
  readonly #heartbeat: NodeJS.Timeout;

  private constructor(path: string) {
    this.#path = path;
    this.#heartbeat = setInterval(
      () => void utimes(path, new Date(), new Date()).catch(() => {}),
      HEARTBEAT_MS,
    ).unref();
  }

  /** Each writer leaves its lease before it looks for others. Of two that meet, both step back for a random while. */
  static async take(directory: string, patienceMs: number): Promise<WriterLock> {
    for (const deadline = performance.now() + patienceMs; ; await setTimeout(20 + Math.random() * 100)) {
      const path = writeLease(directory, WRITER);
      const rival = rivalOf(directory, path);
      if (!rival) return new WriterLock(path);
      rmSync(path);
      if (performance.now() >= deadline) {
        throw new KbError(
          `process ${rival.pid} on ${rival.host} is writing ${directory}; try again when it is done, or two minutes after it was killed`,
        );
      }
    }
  }

  /** False once another writer has taken this one for dead. */
  get isHeld(): boolean {
    return existsSync(this.#path);
  }

  release(): void {
    clearInterval(this.#heartbeat);
    rmSync(this.#path, { force: true });
  }
}
