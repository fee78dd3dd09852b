// Which runs and workers there are.
import type { Redis } from "ioredis";
import { InputError } from "../src/errors.ts";
import { ACTIVE_KEY, Ledger, RUNS_KEY } from "./ledger.ts";
import { formatFault, type RunState } from "./run.ts";

const WORKERS_KEY = "sixhop:workers";
export const HEARTBEAT_MS = 1000;
/** A worker or submitter that is silent for this long is taken for gone. */
export const SILENCE_MS = 10_000;

/** What a worker says of itself. */
export interface WorkerStatus {
  /** Its host, process and a random part. */
  id: string;
  threads: number;
  /** Its `--kb`, without a password, and the newest version that it has of that. */
  kb: string;
  version: string;
  /** The runs that it works on. */
  runs: string[];
  /** The runs that it leaves alone for now, and why. */
  declined: { run: string; reason: string }[];
}

/** The oldest first. */
async function statesOf(redis: Redis, ids: string[]): Promise<RunState[]> {
  const states = await Promise.all(ids.map((id) => new Ledger(redis, id).find()));
  return states.filter((state) => state !== undefined).sort((a, b) => a.createdAt - b.createdAt);
}

export async function allRuns(redis: Redis): Promise<RunState[]> {
  return statesOf(redis, await redis.hvals(RUNS_KEY));
}

/** The runs that have work, or may get more by a retry. */
export async function activeRuns(redis: Redis): Promise<RunState[]> {
  return statesOf(redis, await redis.smembers(ACTIVE_KEY));
}

export async function readableState(ledger: Ledger): Promise<RunState> {
  const state = await ledger.state();
  const fault = formatFault(state);
  if (fault) throw new InputError(fault);
  return state;
}

export async function runNamed(redis: Redis, name: string): Promise<Ledger> {
  const id = await redis.hget(RUNS_KEY, name);
  if (id === null) throw new InputError(`there is no run "${name}"; "sixhop status" lists the runs`);
  const ledger = new Ledger(redis, id);
  await readableState(ledger);
  return ledger;
}

export async function announce(redis: Redis, worker: WorkerStatus): Promise<void> {
  await redis
    .multi()
    .set(`${WORKERS_KEY}:${worker.id}`, JSON.stringify(worker), "PX", SILENCE_MS)
    .sadd(WORKERS_KEY, worker.id)
    .exec();
}

export async function withdraw(redis: Redis, id: string): Promise<void> {
  await redis.multi().del(`${WORKERS_KEY}:${id}`).srem(WORKERS_KEY, id).exec();
}

export async function liveWorkers(redis: Redis): Promise<WorkerStatus[]> {
  const ids = (await redis.smembers(WORKERS_KEY)).sort();
  const found = ids.length > 0 ? await redis.mget(ids.map((id) => `${WORKERS_KEY}:${id}`)) : [];
  const gone = ids.filter((_, i) => found[i] === null);
  if (gone.length > 0) await redis.srem(WORKERS_KEY, gone);
  return found.flatMap((json) => (json === null ? [] : [JSON.parse(json) as WorkerStatus]));
}
