import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { codeOf } from "../errors.ts";

export const LEASES_FOLDER = "leases";
const HOST = encodeURIComponent(hostname());

/**
 * Claims a folder under `bases/` for this process, so that no import removes it. Gives the function that lets go.
 * A lease is an empty file named `FOLDER@PID@HOST@RANDOM`.
 */
export function lease(directory: string, folder: string): () => void {
  const path = join(directory, LEASES_FOLDER, [folder, process.pid, HOST, randomBytes(4).toString("hex")].join("@"));
  try {
    mkdirSync(join(directory, LEASES_FOLDER), { recursive: true });
    writeFileSync(path, "");
  } catch {
    // A KB on a read-only or full disk must still open.
    return () => {};
  }
  return () => rmSync(path, { force: true });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/** The folders that some process still claims. Leases of dead processes are removed on the way. */
export function leasedFolders(directory: string): Set<string> {
  const folders = new Set<string>();
  for (const name of readdirSync(join(directory, LEASES_FOLDER))) {
    const [folder, pid, host] = name.split("@");
    // There is no asking after another machine's process, so its lease stands.
    if (host !== HOST || isRunning(Number(pid))) folders.add(folder);
    else rmSync(join(directory, LEASES_FOLDER, name), { force: true });
  }
  return folders;
}
