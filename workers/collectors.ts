// The two ways in which a run's results leave Redis, always in input order.
import { InputError } from "../src/errors.ts";
import type { Ledger } from "./ledger.ts";
import { OutputFile } from "./output-file.ts";
import type { RunState } from "./run.ts";

const BATCHES_A_READ = 16;

export interface Collector {
  /** Moves the results that are ready. Gives whether it has all that were submitted. */
  take(run: RunState): Promise<boolean>;
  /** Frees what it can in Redis, for a submitter that is held back. Gives false if that is up to somebody else. */
  makeRoom(): Promise<boolean>;
  /** Ends a collection, complete or not. */
  finish(): Promise<void>;
}

/** Throws if the results from a position on are no longer all in Redis. */
export function checkStillThere({ name, collected, output }: RunState, position: number): void {
  if (collected <= position) return;
  throw new InputError(
    `the first ${collected} results of the run ${name} have left Redis, for ${output}; ` +
      `to link them again, first "sixhop remove ${name}"`,
  );
}

/** A place in a run's results. */
export class Cursor {
  batches: number;
  documents: number;
  /** The positions at which it gave the result of a retry. */
  readonly patched = new Set<number>();

  constructor({ collectedBatches, collected }: RunState) {
    this.batches = collectedBatches;
    this.documents = collected;
  }

  /** The lines that are ready from here on, with the results of retries in their places. */
  async *read(ledger: Ledger, run: RunState): AsyncIterable<string[]> {
    const patches = run.patches > 0 && this.batches < run.batches ? await ledger.patches() : undefined;
    for (let batches; (batches = await ledger.results(this.batches, BATCHES_A_READ)).length > 0; ) {
      const lines = batches.flat().map((line, i) => {
        const patch = patches?.get(this.documents + i);
        if (patch !== undefined) this.patched.add(this.documents + i);
        return patch ?? line;
      });
      this.batches += batches.length;
      this.documents += lines.length;
      yield lines;
    }
  }
}

/** Releases each result as soon as it is on disk. */
class FileCollector implements Collector {
  readonly #ledger: Ledger;
  readonly #file: OutputFile;
  #claim = 0;
  #cursor: Cursor | undefined;

  constructor(ledger: Ledger, file: OutputFile) {
    this.#ledger = ledger;
    this.#file = file;
  }

  async take(run: RunState): Promise<boolean> {
    if (this.#cursor && run.claims > this.#claim) {
      throw new InputError(`another command now collects the run ${run.name}, into ${run.output}`);
    }
    // These differ after Redis has crashed and lost its last writes.
    if (run.claims !== this.#claim || run.collectedBatches !== this.#cursor?.batches) await this.#resume(run);
    const cursor = this.#cursor!;
    for await (const lines of cursor.read(this.#ledger, run)) {
      await this.#file.append(lines);
      if (!(await this.#ledger.release(this.#claim, cursor, this.#file.path, this.#file.witness))) return false;
    }
    return cursor.batches >= run.batches;
  }

  async makeRoom(): Promise<boolean> {
    return true;
  }

  async finish(): Promise<void> {
    await this.#file.append([]);
    const patches = [...(await this.#ledger.patches())].filter(([position]) => position < this.#cursor!.documents);
    if (patches.length > 0) await this.#file.patch(patches);
    await this.#ledger.dropPatches(patches.map(([position]) => position));
  }

  async #resume(seen: RunState): Promise<void> {
    // Checked before the claim, so that a wrong file does not stop the collector of the right one.
    await this.#file.resume(seen);
    this.#claim = await this.#ledger.claim(this.#file.path);
    const run = await this.#ledger.state();
    if (run.collected !== seen.collected) await this.#file.resume(run);
    this.#cursor = new Cursor(run);
  }
}

/** Somewhere to write that cannot be read back, such as a pipe. */
interface Stream {
  write(lines: string[]): Promise<void>;
  /** The documents written so far. It outlives a run that Redis loses. */
  written: number;
}

/** Leaves the results in Redis for a later collection, until a submitter needs their room. */
class StreamCollector implements Collector {
  readonly #ledger: Ledger;
  readonly #stream: Stream;
  #cursor: Cursor | undefined;

  constructor(ledger: Ledger, stream: Stream) {
    this.#ledger = ledger;
    this.#stream = stream;
  }

  async take(run: RunState): Promise<boolean> {
    const stream = this.#stream;
    checkStillThere(run, stream.written);
    // What is written here cannot be mended later.
    if (run.retrying > 0) return false;
    const cursor = (this.#cursor ??= new Cursor(run));
    for await (const lines of cursor.read(this.#ledger, run)) {
      if (cursor.documents > stream.written) await stream.write(lines.slice(stream.written - cursor.documents));
      stream.written = Math.max(stream.written, cursor.documents);
    }
    return cursor.batches >= run.batches;
  }

  async makeRoom(): Promise<boolean> {
    // Refused once a file has claimed the results.
    return !this.#cursor || this.#ledger.release(0, this.#cursor, "a stream");
  }

  async finish(): Promise<void> {
    const { documents = 0, patched } = this.#cursor ?? {};
    if (
      [...(await this.#ledger.patches()).keys()].some((position) => position < documents && !patched!.has(position))
    ) {
      throw new InputError(
        'a retry has mended documents whose error records were written already; run "sixhop results"',
      );
    }
  }
}

/** A file for the results, or a function that takes their lines. */
export type Output = string | ((lines: string[]) => Promise<void>);

export interface Destination {
  collectorFor(ledger: Ledger): Collector;
  close(): Promise<void>;
}

export function destinationOf(output: Output): Destination {
  if (typeof output === "string") {
    if (/\.([ct]sv|html?)$/i.test(output))
      throw new InputError('a run writes JSON Lines; "sixhop link" writes CSV and HTML', { file: output });
    const file = new OutputFile(output);
    return { collectorFor: (ledger) => new FileCollector(ledger, file), close: () => file.close() };
  }
  const stream = { write: output, written: 0 };
  return { collectorFor: (ledger) => new StreamCollector(ledger, stream), close: async () => {} };
}
