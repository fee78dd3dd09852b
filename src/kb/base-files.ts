import { createHash } from "node:crypto";
import {
  closeSync,
  createReadStream,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { messageOf } from "../errors.ts";

/** The size and hash of each other file of a base. */
export const CHECKSUMS_FILE = "checksums.json";

type Checksums = Record<string, { size: number; sha256: string }>;

export async function sha256OfFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest("hex");
}

export function readChecksums(base: string): Checksums {
  return JSON.parse(readFileSync(join(base, CHECKSUMS_FILE), "utf8")) as Checksums;
}

/** Puts a finished base safely on disk, with its checksums. */
export async function sealBase(base: string): Promise<void> {
  const checksums: Checksums = {};
  // LMDB's lock file is no data, and changes.
  for (const file of readdirSync(base)
    .filter((name) => !name.endsWith("-lock") && name !== CHECKSUMS_FILE)
    .sort()) {
    const path = join(base, file);
    const descriptor = openSync(path, "r+");
    fsyncSync(descriptor);
    closeSync(descriptor);
    checksums[file] = { size: statSync(path).size, sha256: await sha256OfFile(path) };
  }
  writeFileSync(join(base, CHECKSUMS_FILE), JSON.stringify(checksums), { flush: true });
}

/** A quick check for an interrupted copy. Reading a mapped file past its end would kill the process. */
export function faultInSizes(base: string): string | undefined {
  try {
    for (const [file, { size: expected }] of Object.entries(readChecksums(base))) {
      const { size } = statSync(join(base, file));
      if (size !== expected) return `${file} is damaged: expected ${expected} bytes, found ${size}`;
    }
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** A check of every byte. */
export async function faultInContent(base: string): Promise<string | undefined> {
  const fault = faultInSizes(base);
  if (fault) return fault;
  for (const [file, { sha256 }] of Object.entries(readChecksums(base))) {
    if ((await sha256OfFile(join(base, file))) !== sha256) return `${file} is damaged: it differs from its hash`;
  }
  return undefined;
}
