import { setImmediate } from "node:timers/promises";
import { KbError } from "../errors.ts";
import type { OnProgress } from "../kb/build/report.ts";
import type { KbCounts } from "../kb/manifest.ts";
import type { Batching, Stamped } from "./batches.ts";
import { Digest, type Item, stampOf } from "./items.ts";
import type { PushWriter } from "./push-writer.ts";
import { query } from "./queries.ts";
import type { Holdings } from "./survey.ts";

const BATCH_WEIGHT = 20_000;
const ROWS_A_BATCH = 2000;

/** Writes the difference between a KB and its survey. Each step leaves every item either old or new, and stamped so. */
export class DifferenceWriter {
  /** Of all the items that passed, written or not. */
  readonly digest = new Digest();
  readonly #writer: PushWriter;
  readonly #counts: KbCounts;
  readonly #onProgress: OnProgress;

  constructor(writer: PushWriter, counts: KbCounts, onProgress: OnProgress) {
    this.#writer = writer;
    this.#counts = counts;
    this.#onProgress = onProgress;
  }

  /** Runs a query over some rows, a batch at a time. */
  async sendRows(name: string, rows: unknown[]): Promise<void> {
    for (let start = 0; start < rows.length; start += ROWS_A_BATCH) {
      const parameters = { rows: rows.slice(start, start + ROWS_A_BATCH) };
      await this.#writer.send((run) => run(query(`push/${name}`), parameters));
    }
    await this.#writer.settle();
  }

  /** Writes the items that Neo4j lacks or has otherwise, and gives their number as the KB counts them. */
  async sendItems<Kind extends Item>(batching: Batching<Kind>, items: Iterable<Kind>, held: Holdings): Promise<number> {
    const batches = { create: [] as Stamped<Kind>[], update: [] as Stamped<Kind>[] };
    const weights = { create: 0, update: 0 };
    if (!held.isEmpty) await this.#ensureKey(batching);
    let [seen, done, written] = [0, 0, 0];
    for (const item of items) {
      done += batching.count(item);
      if (++seen % 500 === 0) {
        this.#onProgress({ stage: `pushing ${batching.name}`, fraction: done / this.#counts[batching.name] });
        // Lets the transactions under way take their next step.
        await setImmediate();
      }
      const stamp = stampOf(item);
      this.digest.add(stamp);
      const step = held.stepFor(item.key, stamp);
      if (step === "none") continue;
      written += batching.count(item);
      batches[step].push([item, stamp]);
      if ((weights[step] += batching.weigh(item)) < BATCH_WEIGHT) continue;
      weights[step] = 0;
      await this.#sendBatch(batching, step, batches[step].splice(0));
    }
    for (const [step, batch] of Object.entries(batches)) await this.#sendBatch(batching, step, batch);
    await this.#writer.settle();
    await this.#ensureKey(batching);
    return written;
  }

  /** Only an update needs the index of its nodes beforehand. */
  #ensureKey({ nodes }: Batching<Item>): Promise<void> {
    return this.#writer.connection.ensureSchema(nodes);
  }

  async #sendBatch<Kind extends Item>(batching: Batching<Kind>, step: string, batch: Stamped<Kind>[]): Promise<void> {
    if (batch.length === 0) return;
    const parameters = batching.parameters(batch);
    await this.#writer.send(async (run, isRetry) => {
      if (isRetry) await this.#ensureKey(batching);
      const isUpdate = isRetry || step === "update";
      if (isUpdate && batching.name === "entities") await run(query("push/revive"), parameters);
      const [row] = await run<[bigint]>(query(`push/${isUpdate ? "update" : "create"}-${batching.name}`), parameters);
      if (row && row[0] < batch.length) throw new KbError("an entity was deleted in Neo4j during the push; push again");
    }, step === "update");
  }
}
