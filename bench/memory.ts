import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    // The process has ended.
    return "";
  }
}

/** The memory of a process and its children in MB, without mapped files, which the system can take back. Linux only. */
export function privateMegabytes(pid: number): number {
  const family = new RegExp(`^P?Pid:\\s*${pid}$`, "m");
  const statuses = readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? readProc(`${name}/status`) : []));
  const sizes = statuses.filter((status) => family.test(status)).map((status) => /RssAnon:\s*(\d+)/.exec(status)?.[1]);
  return sizes.reduce((sum, kilobytes) => sum + Number(kilobytes ?? 0), 0) / 1024;
}

/** The processor time of a process so far, on all its threads. Linux counts it in hundredths of a second. */
export function processorSeconds(pid: number): number {
  const fields = readProc(`${pid}/stat`).replace(/.*\) /, "").split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100 || 0;
}

/** The highest value that a gauge shows while some work runs. */
export async function peakDuring(work: Promise<unknown>, gauge: () => number | Promise<number>): Promise<number> {
  const ended = work.then(() => true);
  let peak = 0;
  while (!(await Promise.race([ended, setTimeout(500, false)]))) peak = Math.max(peak, await gauge());
  return peak;
}
