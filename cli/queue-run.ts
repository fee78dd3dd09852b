// What the commands that follow a queued run share.
import { once } from "node:events";
import type { Output } from "../workers/collectors.ts";
import { LinkQueue } from "../workers/queue.ts";
import type { RunStatus } from "../workers/status.ts";
import type { WatchOptions } from "../workers/watch.ts";
import { counted, warn } from "./output.ts";
import { duration, Progress } from "./progress.ts";

export async function withQueue<T>(work: (queue: LinkQueue) => Promise<T>): Promise<T> {
  const queue = await LinkQueue.connect({ onNotice: warn });
  return work(queue).finally(() => queue.close());
}

export function describeProgress({ done, submitted, expected, rate, secondsLeft }: RunStatus): string {
  const pace = rate === null ? "" : `, ${counted(rate)} a second, ${duration(secondsLeft!)} left`;
  return `${counted(done)} of ${expected > submitted ? "about " : ""}${counted(expected)} documents${pace}`;
}

/** Follows a run under a progress bar. Results go to the file, or else to standard output. */
export async function following(
  file: string | undefined,
  work: (output: Output, watch: Required<WatchOptions>) => Promise<RunStatus>,
): Promise<RunStatus> {
  const progress = new Progress();
  const print = async (lines: string[]): Promise<void> => {
    if (process.stdout.isTTY) progress.clear();
    if (!process.stdout.write(`${lines.join("\n")}\n`)) await once(process.stdout, "drain");
  };
  return work(file === undefined || file === "-" ? print : file, {
    onStatus: (status) =>
      progress.update(`${status.run}: ${describeProgress(status)}`, status.done / (status.expected || 1)),
    onNotice(message) {
      progress.clear();
      warn(message);
    },
  }).finally(() => progress.stop());
}

/** Says what went wrong in a run, which makes the exit status 1. */
export function reportFailures({ run, failed, retryable, unrecorded }: RunStatus): void {
  const advice = retryable > 0 ? `; "sixhop retry ${run}" tries ${counted(retryable)} of them again` : "";
  if (failed > 0) warn(`failed documents: ${counted(failed)}, each with an error record in its place${advice}`);
  if (unrecorded > 0) warn(`not recorded: ${counted(unrecorded)} links to entities that have no node in Neo4j`);
  if (failed + unrecorded > 0) process.exitCode = 1;
}
