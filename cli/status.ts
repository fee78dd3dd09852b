import type { WorkerStatus } from "../workers/registry.ts";
import type { RunStatus } from "../workers/status.ts";
import { counted, oneLine, printJson, wantsJson } from "./output.ts";
import { describeProgress, withQueue } from "./queue-run.ts";
import { table } from "./table.ts";

const LISTED_FAILURES = 20;

function describeRuns(runs: RunStatus[]): string {
  if (runs.length === 0) return "There are no runs.";
  const rows = runs.map((status) => [
    status.run,
    status.state,
    status.version ?? "-",
    counted(status.failed),
    counted(status.collected),
    `${(status.heldBytes / 2 ** 20).toFixed(1)} MB`,
    describeProgress(status),
  ]);
  const hindrances = runs.flatMap(({ run, hindrance }) => (hindrance ? oneLine(`${run} waits: ${hindrance}`) : []));
  return [
    table([["run", "state", "KB version", "failed", "collected", "in Redis", "done"], ...rows]),
    ...hindrances,
  ].join("\n");
}

function describeWorkers(workers: WorkerStatus[]): string {
  if (workers.length === 0) return "There are no workers.";
  const rows = workers.map(({ id, threads, version, kb, runs }) => [id, String(threads), version, kb, runs.join(", ")]);
  return table([["worker", "threads", "KB version", "KB", "runs"], ...rows]);
}

export async function statusCommand(run: string | undefined, flags: { json?: boolean }): Promise<void> {
  await withQueue(async (queue) => {
    const workers = await queue.workers();
    const status = run === undefined ? undefined : await queue.status(run);
    const runs = status ? [status] : await queue.runs();
    if (wantsJson(flags)) return printJson({ ...(status ?? { runs }), workers });
    const failures = status?.failures.slice(0, LISTED_FAILURES).map(({ error }) => oneLine(error)) ?? [];
    if (status && status.failed > failures.length)
      failures.push(`… and ${counted(status.failed - failures.length)} more`);
    console.log([describeRuns(runs), describeWorkers(workers), failures.join("\n")].filter(Boolean).join("\n\n"));
  });
}
