import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";

/** How each stream of a bzip2 file begins, with any block size. */
export const BZIP2_MAGIC = /^BZh[1-9]1AY&SY/;

// The streams of a file are decoded in groups, side by side. Groups start small, so that the first bytes come soon.
const FIRST_GROUP_BYTES = 1 << 20;
const MAX_GROUP_BYTES = 16 << 20;
/** Of up to 64 KB each. They stay apart, as a stream of bytes would join them into one. */
const DECODED_AHEAD_CHUNKS = 1500;
const MAX_DECODERS = 6;

export class Bzip2Error extends Error {}

/** The fastest decoder there is. Each one filters standard input to standard output. */
function decoderCommand(salvages: boolean): string[] {
  // At an error, lbzip2 drops what it has decoded but not yet written.
  const program = (salvages ? ["bzip2"] : ["lbzip2", "bzip2"]).find((name) => !spawnSync(name, ["--help"]).error);
  return program ? [program, "-dc"] : [process.execPath, createRequire(import.meta.url).resolve("#bunzip")];
}

/** Some whole streams, and the process that decodes them. */
class Group {
  readonly input = new PassThrough({ highWaterMark: MAX_GROUP_BYTES });
  readonly start: number;
  readonly #output = new PassThrough({ objectMode: true, writableHighWaterMark: DECODED_AHEAD_CHUNKS });
  readonly #decoder: ChildProcessWithoutNullStreams;
  readonly #ending: Promise<[complaint: string, exit: unknown[]]>;

  constructor([program, ...args]: string[], start: number) {
    this.start = start;
    this.#decoder = spawn(program, args);
    this.#ending = Promise.all([text(this.#decoder.stderr), once(this.#decoder, "close")]);
    this.#ending.catch(() => {});
    // A decoder that gives up closes its input, and its exit status tells why.
    this.input.pipe(this.#decoder.stdin).on("error", () => this.input.resume());
    this.#decoder.stdout.pipe(this.#output);
  }

  async *decoded(): AsyncIterable<Buffer> {
    yield* this.#output;
    const [complaint, [status]] = await this.#ending;
    if (status !== 0) throw new Bzip2Error(complaint.trim().split("\n")[0] || "the bzip2 decoder was stopped");
  }

  stop(): void {
    this.#decoder.kill();
    this.#decoder.stdout.destroy();
    this.input.unpipe().resume();
  }
}

function streamStart(chunk: Buffer): number {
  const at = chunk.indexOf("1AY&SY", 4, "latin1") - 4;
  return at >= 0 && BZIP2_MAGIC.test(chunk.toString("latin1", at, at + 10)) ? at : -1;
}

/** Decompresses every stream of a bzip2 file, in other processes. `onStream` hears where some of the streams start. */
export async function* bunzip2(
  bytes: AsyncIterable<Buffer>,
  salvages: boolean,
  onStream: (offset: number) => void,
): AsyncIterable<Buffer> {
  const command = decoderCommand(salvages);
  const running = new Set<Group>();
  let readFailure: unknown;
  let isWanted = true;

  async function* groups(): AsyncIterable<Group> {
    let group = new Group(command, 0);
    let offset = 0;
    running.add(group);
    yield group;
    try {
      for await (const chunk of bytes) {
        if (!isWanted) break;
        const isFull = offset - group.start >= Math.min(MAX_GROUP_BYTES, FIRST_GROUP_BYTES + group.start / 4);
        const cut = isFull ? streamStart(chunk) : -1;
        if (cut >= 0) {
          group.input.end(chunk.subarray(0, cut));
          running.add((group = new Group(command, offset + cut)));
          yield group;
        }
        offset += chunk.length;
        if (!group.input.write(chunk.subarray(Math.max(0, cut)))) await once(group.input, "drain");
      }
    } catch (error) {
      readFailure = error;
    }
    group.input.end();
  }

  // lbzip2 uses all cores by itself.
  const highWaterMark = command[0] === "lbzip2" ? 1 : Math.min(availableParallelism(), MAX_DECODERS);
  try {
    for await (const group of Readable.from(groups(), { highWaterMark }) as AsyncIterable<Group>) {
      onStream(group.start);
      yield* group.decoded();
      running.delete(group);
    }
  } catch (error) {
    throw readFailure ?? error;
  } finally {
    isWanted = false;
    for (const group of running) group.stop();
  }
  if (readFailure) throw readFailure;
}
