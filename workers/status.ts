import type { FailedDocument } from "../src/documents/document.ts";
import { parseJson } from "../src/files/json.ts";
import type { Ledger } from "./ledger.ts";
import { liveWorkers, SILENCE_MS, type WorkerStatus } from "./registry.ts";
import { formatFault, hasWork, isComplete, type RunSettings, type RunState } from "./run.ts";

const MAX_FAILURES = 100;

export interface RunStatus extends RunSettings {
  run: string;
  /** `incomplete`: its submitter stopped before the end of the input. */
  state: "submitting" | "running" | "done" | "incomplete" | "cancelled";
  /** Of the KB; null until a worker takes a run that named none. */
  version: string | null;
  /** Counts of documents. `done` includes `failed`, and `failed` includes `retryable`. */
  submitted: number;
  done: number;
  failed: number;
  retryable: number;
  collected: number;
  /** `submitted`, or an estimate while the input is still being read. */
  expected: number;
  /** Links to entities that Neo4j lacks. */
  unrecorded: number;
  heldBytes: number;
  /** Documents a second, of late. */
  rate: number | null;
  secondsLeft: number | null;
  /** Why the run does not move, if it does not. */
  hindrance: string | null;
}

function stateOf(run: RunState): RunStatus["state"] {
  if (run.isCancelled) return "cancelled";
  if (run.isSealed) return isComplete(run) ? "done" : "running";
  return run.now - run.submitterAt < SILENCE_MS ? "submitting" : "incomplete";
}

function hindranceOf(run: RunState, workers: WorkerStatus[]): string | undefined {
  if (run.isCancelled || isComplete(run)) return undefined;
  if (run.isHeldBack && stateOf(run) === "submitting") {
    return `uncollected results hold its submitter back; take them with "sixhop results ${run.name} --wait -o FILE"`;
  }
  if (!hasWork(run)) {
    return stateOf(run) === "incomplete"
      ? "its submitter stopped before the end of the input; submit it again"
      : undefined;
  }
  if (workers.length === 0) return 'no worker is running; start one with "sixhop worker --kb KB"';
  const reasons = workers.map(({ declined }) => declined.find((other) => other.run === run.name)?.reason);
  return reasons.includes(undefined) ? undefined : `no worker can take it: ${[...new Set(reasons)].join("; ")}`;
}

export function statusOf(run: RunState, workers: WorkerStatus[]): RunStatus {
  const { name, settings, documents, done, failed, retryable, collected, unrecorded, heldBytes } = run;
  const expected = run.isSealed ? documents : Math.max(documents, run.expected);
  const isMoving = run.sampleAt > 0 && done > run.sampleDone && hasWork(run) && !run.isCancelled;
  const rate = isMoving ? (1000 * (done - run.sampleDone)) / Math.max(1, run.now - run.sampleAt) : null;
  return {
    run: name,
    state: stateOf(run),
    version: run.version ?? null,
    ...settings,
    submitted: documents,
    done,
    failed,
    retryable,
    collected,
    expected,
    unrecorded,
    heldBytes,
    rate: rate && Number(rate.toPrecision(3)),
    secondsLeft: rate && Math.round((expected - done) / rate),
    hindrance: formatFault(run) ?? hindranceOf(run, workers) ?? null,
  };
}

export async function readStatus(ledger: Ledger): Promise<RunStatus> {
  return statusOf(await ledger.state(), await liveWorkers(ledger.redis));
}

/** The first failures of a run, those that a retry may mend first. */
export async function someFailures(ledger: Ledger): Promise<FailedDocument[]> {
  const lines: string[] = [];
  for await (const { line } of ledger.failures()) if (lines.push(line) >= MAX_FAILURES) break;
  return [...lines, ...(await ledger.errors())].slice(0, MAX_FAILURES).map((line) => parseJson(line) as FailedDocument);
}
