import { randomUUID } from "node:crypto";
import { ServerError } from "../errors.ts";
import { describeAddress } from "./address.ts";
import type { Connection, Run } from "./connection.ts";
import { GRAPH_FORMAT } from "./mark.ts";
import { query } from "./queries.ts";

const LANES = 2;

/** The transactions of one push. The first marks the KB as not whole, and none commits once another push has begun. */
export class PushWriter {
  readonly revision = randomUUID();
  hasBegun = false;
  readonly connection: Connection;
  readonly #beginning: { previous: string; overwriting: string | null };
  readonly #running: Promise<void>[] = [];

  /** `previous` is the revision that was surveyed, and `overwriting` goes on the mark. */
  constructor(connection: Connection, previous: string | undefined, overwriting: string | undefined) {
    this.connection = connection;
    this.#beginning = { previous: previous ?? "", overwriting: overwriting ?? null };
  }

  /**
   * Starts a transaction, and returns once there is room for another. One that takes its turn first locks the mark:
   * it cannot deadlock with the other, and still reaches the server while that one runs.
   */
  async send(work: (run: Run, isRetry: boolean) => Promise<unknown>, takesTurn = true): Promise<void> {
    const { revision } = this;
    if (!this.hasBegun) {
      this.hasBegun = true;
      await this.connection.write((run) =>
        run(query("push/begin"), { ...this.#beginning, revision, format: GRAPH_FORMAT }),
      );
    }
    while (this.#running.length >= LANES) await this.#running.shift();
    const running = this.connection.write(async (run, isRetry) => {
      const hold = (): Promise<unknown[]> => run(query("push/hold"), { revision });
      const [held] = await Promise.all(takesTurn ? [hold(), work(run, isRetry)] : [work(run, isRetry).then(hold)]);
      if ((held as unknown[]).length > 0) return;
      throw new ServerError(
        `another push to ${describeAddress(this.connection.address)} has begun, so this one stopped`,
      );
    });
    // Its failure is thrown when it is next waited for.
    running.catch(() => {});
    this.#running.push(running);
  }

  /** Waits for all that was sent. */
  async settle(): Promise<void> {
    while (this.#running.length > 0) await this.#running.shift();
  }
}
