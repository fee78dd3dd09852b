import { randomUUID } from "node:crypto";
import { ServerError } from "../errors.ts";
import { describeAddress } from "./address.ts";
import type { Connection, Run } from "./connection.ts";
import { GRAPH_FORMAT, type Mark } from "./mark.ts";
import { query } from "./queries.ts";

const LANES = 2;

/** The transactions of one push. The first marks the KB as not whole, and none commits once another push has begun. */
export class PushWriter {
  readonly revision = randomUUID();
  readonly connection: Connection;
  /** The version that has leave to write over edits. It goes on the mark, so that this push can be resumed. */
  overwriting: string | undefined;
  readonly #previous: string;
  readonly #running: Promise<void>[] = [];
  #hasBegun = false;

  constructor(connection: Connection, mark: Mark | undefined) {
    this.connection = connection;
    this.#previous = mark?.revision ?? "";
  }

  /** Takes the KB over, unless another push has done so since the mark was read. */
  async begin(): Promise<void> {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    const parameters = { previous: this.#previous, revision: this.revision, format: GRAPH_FORMAT };
    this.#checkHeld(await this.connection.write((run) => run(query("push/begin"), parameters)));
  }

  /**
   * Starts a transaction, and returns once there is room for another. One that takes its turn first locks the mark:
   * it cannot deadlock with the other, and still reaches the server while that one runs.
   */
  async send(work: (run: Run, isRetry: boolean) => Promise<unknown>, takesTurn = true): Promise<void> {
    await this.begin();
    const parameters = { revision: this.revision, overwriting: this.overwriting ?? null };
    while (this.#running.length >= LANES) await this.#running.shift();
    const running = this.connection.write(async (run, isRetry) => {
      const hold = async (): Promise<void> => this.#checkHeld(await run(query("push/hold"), parameters));
      await Promise.all(takesTurn ? [hold(), work(run, isRetry)] : [work(run, isRetry).then(hold)]);
    });
    // Its failure is thrown when it is next waited for.
    running.catch(() => {});
    this.#running.push(running);
  }

  /** Waits for all that was sent. */
  async settle(): Promise<void> {
    while (this.#running.length > 0) await this.#running.shift();
  }

  #checkHeld(rows: unknown[]): void {
    if (rows.length > 0) return;
    throw new ServerError(`another push to ${describeAddress(this.connection.address)} has begun, so this one stopped`);
  }
}
