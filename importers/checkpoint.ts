import { readdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { open, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { SeekPoint } from "../src/files/bytes.ts";
import { NOTHING_STAGED, type Staged } from "../src/kb/build/staged.ts";
import type { Format } from "./formats.ts";
import type { Facts } from "./importer.ts";

const FILE = "checkpoint.json";
const INTERVAL_MS = 2000;

/** A place between two records of an input file. */
export interface Bookmark {
  file: number;
  format: Format;
  /** Once decompressed. */
  offset: number;
  /** The last one at or before the offset. */
  from: SeekPoint;
  linesBefore: number;
  head: string;
}

type Run = [first: number, last: number];

/** How far the reading of an import has come. */
export interface Checkpoint {
  staged: Staged;
  facts: Facts;
  serial: number;
  /** The input files that are done, by their place in the list, or as runs of places: a folder may hold millions. */
  done: (number | Run)[];
  bookmark?: Bookmark;
}

const runOf = (done: number | Run): Run => (typeof done === "number" ? [done, done] : done);

export const isDone = ({ done }: Checkpoint, file: number): boolean =>
  done.map(runOf).some(([first, last]) => first <= file && file <= last);

export function withDone({ done }: Checkpoint, file: number): Checkpoint["done"] {
  const run = done.map(runOf).at(-1);
  return run?.[1] === file - 1 ? done.with(-1, [run[0], file]) : [...done, file];
}

function findCheckpoint(folder: string): Checkpoint | undefined {
  try {
    const checkpoint = JSON.parse(readFileSync(join(folder, FILE), "utf8")) as Checkpoint;
    const isWhole = Object.entries(checkpoint.staged.sizes).every(
      ([file, size]) => statSync(join(folder, file)).size >= size,
    );
    return isWhole ? checkpoint : undefined;
  } catch {
    return undefined;
  }
}

/** Puts a folder back as it was at its last checkpoint, or empties it. */
export function restore(folder: string): Checkpoint {
  const found = findCheckpoint(folder);
  const sizes = new Map(Object.entries(found?.staged.sizes ?? {}));
  for (const file of readdirSync(folder)) {
    if (sizes.has(file)) truncateSync(join(folder, file), sizes.get(file));
    else if (file !== FILE || !found) rmSync(join(folder, file), { recursive: true });
  }
  return found ?? { staged: NOTHING_STAGED, facts: {}, serial: 0, done: [] };
}

/** Saves checkpoints in the background, so that the reading never waits for the disk. */
export class CheckpointSaver {
  readonly #folder: string;
  #saving: Promise<void> | undefined;
  #lastSaved = performance.now();
  #hasSaved = false;

  constructor(folder: string) {
    this.#folder = folder;
  }

  offer(checkpoint: Checkpoint): void {
    if (this.#saving || performance.now() - this.#lastSaved < INTERVAL_MS) return;
    this.#saving = this.#save(checkpoint).finally(() => (this.#saving = undefined));
  }

  /** A reading that was too short for any checkpoint needs no last one. */
  async finish(last?: Checkpoint): Promise<void> {
    await this.#saving;
    if (last && this.#hasSaved) await this.#save(last);
  }

  async #save(checkpoint: Checkpoint): Promise<void> {
    const path = join(this.#folder, FILE);
    try {
      for (const file of Object.keys(checkpoint.staged.sizes)) {
        const handle = await open(join(this.#folder, file), "r+");
        await handle.datasync().finally(() => handle.close());
      }
      await writeFile(`${path}.part`, JSON.stringify(checkpoint), { flush: true });
      await rename(`${path}.part`, path);
    } catch {
      // The one before still holds. If the disk is at fault, the import will meet that too.
    }
    [this.#lastSaved, this.#hasSaved] = [performance.now(), true];
  }
}
