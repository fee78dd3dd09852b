import { closeSync, fsyncSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../errors.ts";

const SIZES_FILE = "sizes.json";

/** Puts a finished base safely on disk, with a note of its files' sizes. */
export function sealBase(base: string): void {
  // LMDB's lock file is no data, and changes.
  const files = readdirSync(base).filter((file) => !file.endsWith("-lock"));
  const sizes = files.map((file) => {
    const descriptor = openSync(join(base, file), "r+");
    fsyncSync(descriptor);
    closeSync(descriptor);
    return [file, statSync(join(base, file)).size];
  });
  writeFileSync(join(base, SIZES_FILE), JSON.stringify(Object.fromEntries(sizes)), { flush: true });
}

/** What is wrong with a base, as after an interrupted copy. Reading a mapped file past its end would kill the process. */
export function faultOfBase(base: string): string | undefined {
  try {
    const sizes = JSON.parse(readFileSync(join(base, SIZES_FILE), "utf8")) as Record<string, number>;
    for (const [file, expected] of Object.entries(sizes)) {
      const { size } = statSync(join(base, file));
      if (size !== expected) return `${file} is damaged: expected ${expected} bytes, found ${size}`;
    }
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
