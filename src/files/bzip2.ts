import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { codeOf } from "../errors.ts";

export class Bzip2Error extends Error {}

/** Starts the fastest decoder there is. Each one filters standard input to standard output. */
async function startDecoder(salvages: boolean): Promise<ChildProcessWithoutNullStreams> {
  // At an error, lbzip2 drops what it has decoded but not yet written.
  for (const program of salvages ? ["bzip2"] : ["lbzip2", "bzip2"]) {
    const child = spawn(program, ["-dc"]);
    try {
      await once(child, "spawn");
      return child;
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
    }
  }
  return spawn(process.execPath, [createRequire(import.meta.url).resolve("#bunzip")]);
}

/** Decompresses every stream of a bzip2 file, in another process. */
export async function* bunzip2(bytes: AsyncIterable<Buffer>, salvages: boolean): AsyncIterable<Buffer> {
  const decoder = await startDecoder(salvages);
  const closed = once(decoder, "close");
  const complaint = text(decoder.stderr);
  const feedFailure = pipeline(bytes, decoder.stdin).catch((error: unknown) => error);
  try {
    yield* decoder.stdout;
    const [status] = await closed;
    if (status !== 0) throw new Bzip2Error((await complaint).trim().split("\n")[0] || "the bzip2 decoder was stopped");
    const failure = await feedFailure;
    if (failure) throw failure;
  } finally {
    decoder.kill();
  }
}
