import { randomBytes } from "node:crypto";
import { promisify } from "node:util";
import { gunzipSync, gzip } from "node:zlib";
import type { Redis } from "ioredis";
import { InputError } from "../src/errors.ts";
import { summaryOf } from "./batches.ts";
import { RUN_KEYS, SCRIPTS } from "./ledger-scripts.ts";
import {
  type Batch,
  COUNTERS,
  checkNotCancelled,
  LostWorkError,
  type Outcome,
  QUEUE_FORMAT,
  type RunSettings,
  type RunState,
} from "./run.ts";

/** A hash of each run's name and id, and the set of the ids that have work, or may get more by a retry. */
export const RUNS_KEY = "sixhop:runs";
export const ACTIVE_KEY = "sixhop:active";

type Argument = string | number | Buffer;

/** A document that crashed or ran out of time, kept for a retry. */
export interface Failure {
  /** Makes each retry a job of its own. */
  token: string;
  line: string;
  batch: Batch;
}

const newId = (): string => randomBytes(8).toString("hex");

function failureOf({ first, entries }: Batch, { line, fault }: Outcome, i: number): string {
  const batch = { number: undefined, first: first + i, entries: [entries[i]], bytes: 0 };
  return fault === "crashed" ? JSON.stringify({ token: newId(), line, batch } satisfies Failure) : "";
}

/** What Redis holds of one run, apart from its jobs. */
export class Ledger {
  readonly id: string;
  readonly redis: Redis;

  constructor(redis: Redis, id: string) {
    this.redis = redis;
    this.id = id;
  }

  /** The run of a name. If there is none, it is made. */
  static async create(redis: Redis, name: string, settings: RunSettings, timeLimit: number): Promise<Ledger> {
    const fields = Object.entries({ format: QUEUE_FORMAT, settings: JSON.stringify(settings), timeLimit }).flat();
    return new Ledger(redis, await new Ledger(redis, newId()).#change<string>("create", name, ...fields));
  }

  /** Undefined once the run is gone. */
  async find(): Promise<RunState | undefined> {
    const reply = await this.#call<[string[], number, number, number, number]>("read");
    if (!reply) return undefined;
    const [flat, now, retryable, retrying, patches] = reply;
    const fields = new Map(flat.flatMap((field, i) => (i % 2 === 0 ? [[field, flat[i + 1]]] : [])));
    const counters = Object.fromEntries(COUNTERS.map((name) => [name, Number(fields.get(name) ?? 0)]));
    const [name, version, output, witness] = ["name", "version", "output", "witness"].map(
      (key) => fields.get(key) || undefined,
    );
    const settings = JSON.parse(fields.get("settings") ?? "{}") as RunSettings;
    return {
      ...counters,
      now,
      retryable,
      retrying,
      patches,
      id: this.id,
      name,
      settings,
      version,
      output,
      witness,
    } as RunState;
  }

  async state(): Promise<RunState> {
    return (await this.find()) ?? this.#gone();
  }

  async update(fields: Partial<Record<"isCancelled" | "timeLimit" | "submitterAt", number>>): Promise<void> {
    await this.#change("update", ...Object.entries(fields).flat());
  }

  /** Shows that a submitter is alive. */
  async submitting(expected: number, isHeldBack: boolean, isCollecting: boolean): Promise<void> {
    await this.#call("submitting", Math.round(expected), Number(isHeldBack), Number(isCollecting));
  }

  async seal(batches: number): Promise<void> {
    await this.#change("seal", batches);
  }

  /** Sets the KB version unless the run has one, and gives the one that it has then. */
  fixVersion(version: string): Promise<string> {
    return this.#change("fixVersion", version);
  }

  summaries(): Promise<string[]> {
    return this.redis.lrange(this.#key("batches"), 0, -1);
  }

  /** Enters the next batch, and gives the bytes that the run then holds. */
  async append(batch: Batch): Promise<number> {
    const held = await this.#change<number>("append", ...this.#describe(batch));
    if (held >= 0) return held;
    checkNotCancelled(await this.state());
    throw new LostWorkError("Redis has lost the last batches of the run");
  }

  async isDone({ number, first }: Batch): Promise<boolean> {
    if (number === undefined) return (await this.redis.sismember(this.#key("retrying"), first)) === 0;
    return (await this.redis.getbit(this.#key("done"), number)) === 1;
  }

  /** Stores a batch's results. Gives false, and stores nothing, if they are there already or no longer wanted. */
  async commit(batch: Batch, outcomes: Outcome[], unrecorded: number): Promise<boolean> {
    if (batch.number === undefined) {
      const [{ line, fault = "" }] = outcomes;
      return (
        (await this.#call("commitRetry", batch.first, line, failureOf(batch, outcomes[0], 0), fault, unrecorded)) === 1
      );
    }
    const compressed = await promisify(gzip)(outcomes.map(({ line }) => line).join("\n"), { level: 1 });
    const failed = outcomes.flatMap((outcome, i) =>
      outcome.fault ? [batch.first + i, outcome.line, failureOf(batch, outcome, i)] : [],
    );
    return (await this.#call("commit", ...this.#describe(batch), compressed, unrecorded, ...failed)) === 1;
  }

  /** The lines of each batch from this one on, up to the first that is not there. */
  async results(number: number, most: number): Promise<string[][]> {
    const numbers = Array.from({ length: most }, (_, i) => String(number + i));
    if (!(await this.redis.hexists(this.#key("results"), numbers[0]))) return [];
    const found = [...(await this.redis.hmgetBuffer(this.#key("results"), ...numbers)), null];
    return found.slice(0, found.indexOf(null)).map((compressed) => gunzipSync(compressed!).toString().split("\n"));
  }

  /** Names the file that the results go to, and gives the number of this claim. */
  claim(output: string): Promise<number> {
    return this.#change("claim", output);
  }

  /** Drops the results before a batch. Gives false if the run is not as the collector last saw it. */
  async release(
    claim: number,
    upTo: { batches: number; documents: number },
    output: string,
    witness = "",
  ): Promise<boolean> {
    return (await this.#change("release", claim, upTo.batches, upTo.documents, output, witness)) === 1;
  }

  /** The error records of the first documents that were bad input. */
  errors(): Promise<string[]> {
    return this.redis.lrange(this.#key("errors"), 0, -1);
  }

  async *failures(): AsyncIterable<Failure> {
    for await (const flat of this.redis.hscanStream(this.#key("failures")) as AsyncIterable<string[]>) {
      for (let i = 1; i < flat.length; i += 2) yield JSON.parse(flat[i]) as Failure;
    }
  }

  /** Notes that a failure is tried again. Gives false if it is none any more. */
  async retry({ batch }: Failure): Promise<boolean> {
    return (await this.#change("retry", batch.first)) === 1;
  }

  /** The results of retries, by position. They stand in for error records. */
  async patches(): Promise<Map<number, string>> {
    const patches = await this.redis.hgetall(this.#key("patches"));
    return new Map(Object.entries(patches).map(([position, line]) => [Number(position), line]));
  }

  async dropPatches(positions: number[]): Promise<void> {
    await Promise.all(positions.map((position) => this.redis.hdel(this.#key("patches"), String(position))));
  }

  async remove(): Promise<void> {
    await this.#call("remove");
  }

  #describe(batch: Batch): Argument[] {
    return [batch.number!, summaryOf(batch), batch.entries.length, batch.bytes];
  }

  #key(name: string): string {
    return `sixhop:run:${this.id}:${name}`;
  }

  #call<T>(script: keyof typeof SCRIPTS, ...args: Argument[]): Promise<T | null> {
    const keys = [RUNS_KEY, ACTIVE_KEY, ...RUN_KEYS.map((name) => this.#key(name))];
    const command = `sixhop_${script}`;
    const commands = this.redis as unknown as Record<string, (...args: Argument[]) => Promise<T | null>>;
    if (!(command in commands)) this.redis.defineCommand(command, { numberOfKeys: keys.length, lua: SCRIPTS[script] });
    return commands[command](...keys, this.id, ...args);
  }

  async #change<T>(script: keyof typeof SCRIPTS, ...args: Argument[]): Promise<T> {
    return (await this.#call<T>(script, ...args)) ?? this.#gone();
  }

  async #gone(): Promise<never> {
    if (await this.redis.exists(this.#key("removed"))) throw new InputError("the run was removed");
    throw new LostWorkError("Redis has lost the run");
  }
}
