import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { codeOf } from "../errors.ts";

export const LEASES_FOLDER = "leases";
const HOST = encodeURIComponent(hostname());

/** A process's claim. It is an empty file named `FOLDER@PID@HOST@RANDOM`. */
export interface Lease {
  folder: string;
  pid: string;
  host: string;
  path: string;
}

/** Writes a lease for this process, and gives its path. */
export function writeLease(directory: string, folder: string): string {
  const path = join(directory, LEASES_FOLDER, [folder, process.pid, HOST, randomBytes(4).toString("hex")].join("@"));
  mkdirSync(join(directory, LEASES_FOLDER), { recursive: true });
  writeFileSync(path, "");
  return path;
}

/** Claims some folders under `bases/`, so that no writer removes them. Gives the function that lets go. */
export function lease(directory: string, folders: string[]): () => void {
  const paths: string[] = [];
  try {
    for (const folder of folders) paths.push(writeLease(directory, folder));
  } catch {
    // A KB on a read-only or full disk must still open.
  }
  return () => paths.forEach((path) => rmSync(path, { force: true }));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/** The leases that some process still holds. Those of dead processes are removed on the way. */
export function liveLeases(directory: string): Lease[] {
  return readdirSync(join(directory, LEASES_FOLDER)).flatMap((name) => {
    const [folder, pid, host] = name.split("@");
    const path = join(directory, LEASES_FOLDER, name);
    // There is no asking after another machine's process, so its lease stands.
    if (host !== HOST || isRunning(Number(pid))) return { folder, pid, host, path };
    rmSync(path, { force: true });
    return [];
  });
}
