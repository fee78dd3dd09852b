import { counted } from "./output.ts";
import { withQueue } from "./queue-run.ts";

export async function retryCommand(run: string, { timeLimit }: { timeLimit?: number }): Promise<void> {
  const count = await withQueue((queue) => queue.retry(run, { timeLimit }));
  if (count === 0) return console.error("No document crashed or ran out of time. Bad input would only fail again.");
  console.error(
    `Documents queued again: ${counted(count)}. "sixhop results ${run} --wait -o FILE" puts them in their places.`,
  );
}
