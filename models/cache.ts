import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import envPaths from "env-paths";

/** A path in the folder of all that can be made again: downloads, ONNX graphs and vectors. */
export function cachePath(...parts: string[]): string {
  return resolve(process.env.SIXHOP_CACHE || envPaths("sixhop", { suffix: "" }).cache, ...parts);
}

/** Makes a file unless it exists. It is written under another name, so that nobody sees half of it. */
export async function ensureFile(path: string, write: (temporary: string) => Promise<void>): Promise<string> {
  if (existsSync(path)) return path;
  const temporary = `${path}.${randomUUID()}.part`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await write(temporary);
    // Another process may have finished first, and have the file open.
    if (!existsSync(path)) await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
  return path;
}
