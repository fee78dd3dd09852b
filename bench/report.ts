import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { peakDuring, privateMegabytes, processorSeconds } from "./memory.ts";

export const CLI = fileURLToPath(new URL("../cli/main.js", import.meta.url));

export const percent = (ratio: number | null): string => (ratio === null ? "-" : (ratio * 100).toFixed(1));

/** Three significant digits. */
export const figure = (value: number): string => Number(value.toPrecision(3)).toLocaleString("en-US");

/** Prints a Markdown table's head, and gives the function that prints a row. */
export function startTable(title: string, columns: string[]): (...cells: string[]) => void {
  const row = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n## ${title}\n`);
  row(...columns);
  console.log(`|${"---|".repeat(columns.length)}`);
  return row;
}

/** Notes a claim that does not hold, and makes the run fail at its end. */
export function check(holds: boolean, claim: string): void {
  if (holds) return;
  console.error(`NOT MET: ${claim}`);
  process.exitCode = 1;
}

export async function timed<T>(work: () => T | Promise<T>): Promise<{ result: T; seconds: number }> {
  const start = performance.now();
  const result = await work();
  return { result, seconds: (performance.now() - start) / 1000 };
}

/** The same in this process's processor time, which other work on the machine changes little. */
export async function costed<T>(work: () => Promise<T>): Promise<{ result: T; seconds: number }> {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return { result, seconds: (user + system) / 1e6 };
}

/** Runs the command in a new process, and gives its standard output. */
export async function sixhop(args: string[], env: Record<string, string> = {}): Promise<string> {
  const options = { maxBuffer: 1 << 30, env: { ...process.env, ...env } };
  return (await promisify(execFile)(process.execPath, [CLI, ...args], options)).stdout;
}

/** Runs the command with its progress on show, and gives its time and peak memory. */
export async function measured(
  args: string[],
  env: Record<string, string> = {},
): Promise<{ seconds: number; processor: number; megabytes: number }> {
  const child = spawn(process.execPath, [CLI, ...args], {
    stdio: ["ignore", "ignore", "inherit"],
    env: { ...process.env, ...env },
  });
  const processor = peakDuring(once(child, "exit"), () => processorSeconds(child.pid!));
  const { result: megabytes, seconds } = await timed(() =>
    peakDuring(once(child, "exit"), () => privateMegabytes(child.pid!)),
  );
  check(child.exitCode === 0, `${args[0]} succeeds`);
  return { seconds, processor: await processor, megabytes };
}

/** The value that this share of the values do not exceed. */
export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))];
