import { once } from "node:events";
import { createWriteStream } from "node:fs";
import type { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { withoutPasswords } from "../src/errors.ts";
import { stringifyJson } from "../src/files/json.ts";
import { checkNotAnInput } from "../src/files/overwrite.ts";
import type { Omission } from "../src/kb/build/report.ts";

export interface KbFlags {
  kb: string;
  refresh?: boolean;
  json?: boolean;
}

/** Text that is safe on one line of a terminal: no line breaks, and no control sequences. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").trim();
}

export function wantsJson({ json }: { json?: boolean }): boolean {
  return json === true || !process.stdout.isTTY;
}

export function printJson(value: unknown): void {
  console.log(stringifyJson(value));
}

export function warn(message: string): void {
  console.error(`sixhop: ${oneLine(withoutPasswords(message))}`);
}

export const counted = (number: number): string => number.toLocaleString("en-US");

/** A count with its noun, which is given in the plural. */
export const amount = (count: number, noun: string): string =>
  `${counted(count)} ${Math.abs(count) === 1 ? noun.replace(/ies$/, "y").replace(/(?<=s)es$|s$/, "") : noun}`;

export const percent = (ratio: number | null): string => (ratio === null ? "-" : `${(ratio * 100).toFixed(1)}%`);

export function describeOmission({ reason, count, examples }: Omission): string {
  return oneLine(`${reason}: ${counted(count)}, such as ${examples.join("; ")}`);
}

/** Where `link` writes: standard output, or a file that is not touched until there is something to put in it. */
export class Output {
  readonly #path: string | undefined;
  #stream: Writable | undefined;
  #failure: Error | undefined;

  constructor(path: string | undefined, inputs: string[]) {
    if (path !== undefined) checkNotAnInput(path, inputs);
    this.#path = path;
  }

  /** Gives false once nobody reads any more. */
  async write(text: string): Promise<boolean> {
    const stream = this.#open();
    if (this.#failure) return false;
    // Results that arrive together leave in one system call.
    if (!stream.writableCorked) {
      stream.cork();
      setImmediate(() => stream.uncork());
    }
    if (!stream.write(text)) await once(stream, "drain").catch(() => {});
    return true;
  }

  async close(): Promise<void> {
    if (this.#path !== undefined) await finished(this.#open().end());
  }

  #open(): Writable {
    return (this.#stream ??= (this.#path === undefined ? process.stdout : createWriteStream(this.#path)).on(
      "error",
      (error: Error) => (this.#failure = error),
    ));
  }
}
