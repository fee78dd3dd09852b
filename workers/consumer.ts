import type { Worker } from "bullmq";
import type { Logger } from "pino";
import { messageOf } from "../src/errors.ts";
import { NO_NODE, type RunWriter } from "../src/neo4j/run-writer.ts";
import { consume } from "./jobs.ts";
import type { Ledger } from "./ledger.ts";
import type { Batch, RunState } from "./run.ts";
import type { Supervisor } from "./supervisor.ts";

export interface ConsumerTools {
  ledger: Ledger;
  supervisor: Supervisor;
  /** For a run that is recorded. The consumer closes it. */
  writer: RunWriter | undefined;
  log: Logger;
}

/** A worker's part in one run. It takes batches until it is closed, or meets a fault that is no document's. */
export class Consumer {
  readonly run: RunState;
  fault: string | undefined;
  hasCommitted = false;
  readonly #tools: ConsumerTools;
  readonly #worker: Worker<Batch>;
  #closing: Promise<void> | undefined;

  constructor(run: RunState, tools: ConsumerTools) {
    this.run = run;
    this.#tools = tools;
    this.#worker = consume(tools.ledger, tools.supervisor.slots, (batch) =>
      this.#work(batch).catch((error: unknown) => {
        this.fault ??= messageOf(error);
        void this.close();
        throw error;
      }),
    );
    // Such as a lock that ran out while Redis was away. The batch is then done twice, and committed once.
    this.#worker.on("error", (error) => tools.log.debug({ cause: error.message }, "the queue reported an error"));
  }

  /** Resolves once the batches in hand are finished. */
  close(): Promise<void> {
    return (this.#closing ??= this.#worker.close().then(() => this.#tools.writer?.close()));
  }

  async #work(batch: Batch): Promise<void> {
    const { ledger, supervisor, writer, log } = this.#tools;
    const run = await ledger.find();
    if (!run || run.isCancelled || (await ledger.isDone(batch))) return;
    const started = performance.now();
    const outcomes = await supervisor.link(batch.entries, run.settings, run.timeLimit);
    // Recorded before it is committed. If this worker dies between the two, the next one replaces the same nodes.
    const written = await writer?.write(outcomes.flatMap(({ row }) => row ?? []));
    // Ids are unique within a run, so a document that was replaced is only this batch, done before.
    const missing = written?.find(({ reason }) => reason === NO_NODE);
    if (!(await ledger.commit(batch, outcomes, missing?.count ?? 0))) return;
    this.hasCommitted = true;
    const failed = outcomes.filter(({ fault }) => fault);
    for (const { line, fault } of failed) if (fault === "crashed") log.error({ failure: line }, "a document failed");
    if (missing) log.warn({ entities: missing.examples }, "Neo4j lacks some entities");
    const ms = Math.round(performance.now() - started);
    log.info({ batch: batch.number, documents: outcomes.length, failed: failed.length, ms }, "committed a batch");
  }
}
