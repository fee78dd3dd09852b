import { describeProgress, withQueue } from "./queue-run.ts";

export async function cancelCommand(run: string): Promise<void> {
  const status = await withQueue((queue) => queue.cancel(run));
  console.error(`The run ${run} is ${status.state}, at ${describeProgress(status)}.`);
}
