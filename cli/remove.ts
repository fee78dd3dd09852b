import { amount } from "./output.ts";
import { withQueue } from "./queue-run.ts";

export async function removeCommand(run: string): Promise<void> {
  const { submitted, collected, record } = await withQueue((queue) => queue.remove(run));
  const recorded = record ? ` What it recorded stays in Neo4j until "sixhop forget ${run}".` : "";
  console.error(
    `Removed the run ${run} from Redis, with ${amount(submitted - collected, "uncollected documents")}.${recorded}`,
  );
}
