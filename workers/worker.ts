import { randomBytes } from "node:crypto";
import { availableParallelism, hostname } from "node:os";
import { setTimeout } from "node:timers/promises";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { InputError, messageOf } from "../src/errors.ts";
import { addressFor } from "../src/neo4j/address.ts";
import { RunWriter } from "../src/neo4j/run-writer.ts";
import { describeSource } from "../src/sources/source.ts";
import { checkThreads } from "../src/threads/crew.ts";
import { Consumer } from "./consumer.ts";
import { Ledger } from "./ledger.ts";
import { jsonLog } from "./log.ts";
import { connectRedis } from "./redis.ts";
import { activeRuns, announce, HEARTBEAT_MS, withdraw } from "./registry.ts";
import { formatFault, hasWork, type RunState } from "./run.ts";
import { Versions } from "./versions.ts";

const POLL_MS = 200;
const BUSY_POLL_MS = 600;
/** Runs that one worker takes batches from at once, so that a small run does not wait for a large one. */
const MAX_RUNS = 4;
const MAX_BACKOFF_MS = 30_000;

export interface WorkerOptions {
  /** The default is REDIS_URL. */
  redis?: string;
  /** Where to record. The default is the KB's own URL if it has one, else NEO4J_URI. */
  neo4j?: string;
  /** The default is one for each core. */
  threads?: number;
  /** Read a Neo4j graph again at the start. */
  refresh?: boolean;
  /** A pino logger. The default writes JSON lines to standard error. */
  log?: Logger;
}

/** Why a run is left alone, and until when. */
interface Refusal {
  run: string;
  reason: string;
  backoffMs: number;
  until: number;
}

/**
 * Links the batches of every run whose KB version it can get.
 *
 * @example
 * const worker = await QueueWorker.start("kb");
 * process.once("SIGTERM", () => worker.stop());
 */
export class QueueWorker {
  readonly #id = `${hostname()}:${process.pid}:${randomBytes(2).toString("hex")}`;
  readonly #kb: string;
  readonly #options: WorkerOptions & { threads: number; log: Logger };
  readonly #redis: Redis;
  readonly #versions: Versions;
  /** These two are by the run's id. */
  readonly #consumers = new Map<string, Consumer>();
  readonly #refusals = new Map<string, Refusal>();
  readonly #closing = new Set<Consumer>();
  readonly #heartbeat = setInterval(() => this.#announce(), HEARTBEAT_MS);
  readonly #working: Promise<void>;
  #stopping: Promise<void> | undefined;

  private constructor(
    kb: string,
    options: WorkerOptions & { threads: number; log: Logger },
    redis: Redis,
    versions: Versions,
  ) {
    this.#kb = kb;
    this.#options = options;
    this.#redis = redis;
    this.#versions = versions;
    this.#announce();
    this.#working = this.#work();
  }

  /** Resolves once it has Redis and the KB: a directory, a Neo4j URL, or a pack's path or URL. */
  static async start(kb: string, options: WorkerOptions = {}): Promise<QueueWorker> {
    const { threads = availableParallelism(), log = jsonLog() } = options;
    checkThreads(threads);
    const redis = await connectRedis({
      redis: options.redis,
      patienceMs: Infinity,
      onNotice: (message) => log.warn(message),
    });
    const versions = new Versions(kb, threads, log);
    await versions.update(options.refresh ?? false).catch((error: unknown) => {
      redis.disconnect();
      throw error;
    });
    log.info({ kb: describeSource(kb), version: versions.newest, threads }, "ready");
    return new QueueWorker(kb, { ...options, threads, log }, redis, versions);
  }

  /** Finishes the batches in hand, unless Redis is away. Another worker then does them again. */
  stop(): Promise<void> {
    return (this.#stopping ??= this.#stop());
  }

  async #stop(): Promise<void> {
    let isFinished = false;
    const finished = (async () => {
      for (const consumer of this.#consumers.values()) this.#retire(consumer);
      await this.#working;
      for (const consumer of this.#consumers.values()) this.#retire(consumer);
      await Promise.all([...this.#closing].map((consumer) => consumer.close()));
      clearInterval(this.#heartbeat);
      await withdraw(this.#redis, this.#id);
    })()
      .catch(() => {})
      .then(() => (isFinished = true));
    do await Promise.race([finished, setTimeout(5000, undefined, { ref: false })]);
    while (!isFinished && this.#redis.status === "ready");
    clearInterval(this.#heartbeat);
    this.#redis.disconnect();
    await this.#versions.keep([]);
    this.#options.log.info("stopped");
  }

  async #work(): Promise<void> {
    while (!this.#stopping) {
      const failure = await this.#review().catch(messageOf);
      if (failure && !this.#stopping) this.#options.log.error({ cause: failure }, "cannot read the runs");
      await setTimeout(failure || this.#consumers.size > 0 ? BUSY_POLL_MS : POLL_MS);
    }
  }

  /** Leaves the runs that have no work for it, and joins others. */
  async #review(): Promise<void> {
    await this.#versions.follow();
    const active = await activeRuns(this.#redis);
    const waiting = new Map(active.filter(hasWork).map((run) => [run.id, run]));
    for (const [id, consumer] of this.#consumers) {
      if (consumer.hasCommitted) this.#refusals.delete(id);
      if (consumer.fault) this.#refuse(consumer.run, consumer.fault);
      if (consumer.fault ?? !waiting.has(id)) this.#retire(consumer);
    }
    for (const id of this.#refusals.keys()) if (!waiting.has(id)) this.#refusals.delete(id);
    for (const [id, run] of waiting) {
      if (this.#consumers.has(id) || this.#consumers.size >= MAX_RUNS || this.#stopping) continue;
      if ((this.#refusals.get(id)?.until ?? 0) > performance.now()) continue;
      await this.#join(run).catch((error: unknown) => this.#refuse(run, messageOf(error)));
    }
    const inUse = [...active, ...[...this.#closing, ...this.#consumers.values()].map(({ run }) => run)];
    await this.#versions.keep([this.#versions.newest, ...inUse.map(({ version }) => version)]);
  }

  async #join(run: RunState): Promise<void> {
    const fault = formatFault(run);
    if (fault) throw new InputError(fault);
    const ledger = new Ledger(this.#redis, run.id);
    if (!run.version || !this.#versions.get(run.version)) {
      await this.#versions.update().catch((error: unknown) => {
        if (run.version) throw error;
        this.#options.log.warn({ cause: messageOf(error) }, "cannot look for a newer KB version");
      });
    }
    const version = run.version ?? (await ledger.fixVersion(this.#versions.newest));
    const supervisor = this.#versions.get(version);
    if (!supervisor)
      throw new InputError(
        `it needs KB version ${version}, and ${describeSource(this.#kb)} is at ${this.#versions.newest}`,
      );
    const { directory, manifest } = supervisor.kb;
    const log = this.#options.log.child({ run: run.name });
    const writer =
      run.settings.record &&
      (await RunWriter.open(addressFor(this.#kb, this.#options.neo4j, manifest), run.name, { directory, manifest }));
    this.#consumers.set(run.id, new Consumer({ ...run, version }, { ledger, supervisor, writer, log }));
    log.info({ version }, "joined a run");
  }

  #refuse({ id, name }: RunState, reason: string): void {
    const last = this.#refusals.get(id);
    const backoffMs = Math.min(MAX_BACKOFF_MS, 2 * (last?.backoffMs ?? 500));
    this.#refusals.set(id, { run: name, reason, backoffMs, until: performance.now() + backoffMs });
    if (reason !== last?.reason) this.#options.log.warn({ run: name, reason }, "leaving a run alone for now");
  }

  #retire(consumer: Consumer): void {
    this.#consumers.delete(consumer.run.id);
    this.#closing.add(consumer);
    const forget = (): boolean => this.#closing.delete(consumer);
    consumer.close().then(forget, forget);
  }

  #announce(): void {
    // Sent while Redis is away, they would pile up.
    if (this.#redis.status !== "ready") return;
    announce(this.#redis, {
      id: this.#id,
      threads: this.#options.threads,
      kb: describeSource(this.#kb),
      version: this.#versions.newest,
      runs: [...this.#consumers.values()].map(({ run }) => run.name),
      declined: [...this.#refusals.values()].map(({ run, reason }) => ({ run, reason })),
    }).catch(() => {});
  }
}
