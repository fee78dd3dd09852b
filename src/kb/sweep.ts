import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { liveLeases } from "./leases.ts";
import { BASES_FOLDER, basePath, findManifest, foldersOf } from "./manifest.ts";
import { WriterLock } from "./writer-lock.ts";

const OWN_FOLDER = /^(draft-|import-)?[0-9a-f]{16}$/;

/**
 * Removes the folders that are neither current nor read. Only the writer may.
 * `keeps` decides for the working files of an import, which another can resume.
 */
export function sweep(directory: string, keeps: (resumable: string) => boolean): void {
  const manifest = findManifest(directory);
  const current = manifest ? foldersOf(manifest).map(([, folder]) => folder) : [];
  const used = new Set([...current, ...liveLeases(directory).map(({ folder }) => folder)]);
  for (const folder of readdirSync(join(directory, BASES_FOLDER))) {
    if (!OWN_FOLDER.test(folder) || used.has(folder) || (folder.startsWith("import-") && keeps(folder))) continue;
    rmSync(basePath(directory, folder), { recursive: true, force: true });
  }
}

/** For a reader that leaves an old version. A writer at work will sweep anyway, and a read-only KB stays as it is. */
export async function sweepIfIdle(directory: string): Promise<void> {
  const lock = await WriterLock.take(directory, 0).catch(() => undefined);
  try {
    if (lock) sweep(directory, () => true);
  } catch {
    // What could not be removed is left to the next writer.
  } finally {
    lock?.release();
  }
}
