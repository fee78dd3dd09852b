import { setTimeout } from "node:timers/promises";
import neo4j, { type Driver, type ManagedTransaction, Neo4jError, type Session } from "neo4j-driver";
import { ServerError } from "../errors.ts";
import type { Address } from "./address.ts";
import { query } from "./queries.ts";

const CONNECT_TIMEOUT_MS = 5000;
/** A write is tried again for this long, which outlasts a restart of the server. */
const RETRY_MS = 120_000;
const FETCH_SIZE = 5000;

type Parameters = Record<string, unknown>;

/** Runs a query within a transaction, and gives its rows. */
export type Run = <Row = unknown[]>(cypher: string, parameters?: Parameters) => Promise<Row[]>;

/** A server that gives no answer at all, as opposed to one that refuses. */
export class UnreachableError extends ServerError {}

function explained(error: unknown, { server, user, password, database }: Address): unknown {
  if (!(error instanceof Neo4jError)) return error;
  const { code, message } = error;
  if (/Unauthorized|AuthenticationRateLimit/.test(code)) {
    const fault = password === undefined ? "needs a password" : `refused the password of the user "${user}"`;
    return new ServerError(`Neo4j at ${server} ${fault}; set NEO4J_USERNAME and NEO4J_PASSWORD`);
  }
  if (code.endsWith("DatabaseNotFound")) return new ServerError(`Neo4j at ${server} has no database "${database}"`);
  if (message.includes("Server responded HTTP"))
    return new ServerError(`${server} is an HTTP port; Neo4j's Bolt port is usually 7687`);
  if (code !== neo4j.error.SERVICE_UNAVAILABLE && code !== neo4j.error.SESSION_EXPIRED) {
    return new ServerError(`Neo4j at ${server}: ${message.split("\n", 1)[0]}`);
  }
  const cause = /(?:Caused by: |Socket responded with: )(.+)/.exec(message)?.[1] ?? message.split(". ", 1)[0];
  const hint = cause.includes("closed by server") && !server.includes("+s") ? "; if it needs TLS, use neo4j+s://" : "";
  return new UnreachableError(`cannot reach Neo4j at ${server} (${cause.split("\n", 1)[0]})${hint}`);
}

function driverFor(server: string, { user, password }: Address): Driver {
  return neo4j.driver(server, password === undefined ? undefined : neo4j.auth.basic(user, password), {
    useBigInt: true,
    connectionTimeout: CONNECT_TIMEOUT_MS,
    maxTransactionRetryTime: RETRY_MS,
    telemetryDisabled: true,
  });
}

/** Asks the server itself, not through a routing table, whose failures hide their cause. */
async function probe(address: Address): Promise<void> {
  const driver = driverFor(address.server.replace(/^neo4j/, "bolt"), address);
  const silence = setTimeout(CONNECT_TIMEOUT_MS + 500, undefined, { ref: false }).then(() => {
    throw new UnreachableError(`cannot reach Neo4j at ${address.server} (no answer in ${CONNECT_TIMEOUT_MS / 1000} s)`);
  });
  try {
    await Promise.race([driver.verifyConnectivity(), silence]);
  } finally {
    await driver.close();
  }
}

/** One KB on a server. Every query gets the KB's name as `$kb`, and every integer comes back as a bigint. */
export class Connection {
  readonly address: Address;
  readonly #driver: Driver;
  // Lets a read see the writes before it, also on another member of a cluster.
  readonly #bookmarks = neo4j.bookmarkManager();

  private constructor(address: Address) {
    this.address = address;
    this.#driver = driverFor(address.server, address);
  }

  /** Connects, or fails within seconds with the cause. */
  static async open(address: Address): Promise<Connection> {
    const connection = new Connection(address);
    try {
      await probe(address);
      await connection.#driver.verifyConnectivity({ database: address.database });
      return connection;
    } catch (error) {
      await connection.close();
      throw explained(error, address);
    }
  }

  /** Runs some work on a connection, and closes it. */
  static async using<T>(address: Address, work: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = await Connection.open(address);
    return work(connection).finally(() => connection.close());
  }

  /** Streams a read-only query's rows, some thousands at a time. The server sends no more until they are taken. */
  async *stream<Row>(cypher: string, parameters: Parameters = {}): AsyncIterable<Row[]> {
    const session = this.#session("READ");
    try {
      let rows: Row[] = [];
      for await (const record of session.run(cypher, { kb: this.address.kb, ...parameters })) {
        if (rows.push([...record.values()] as Row) < FETCH_SIZE) continue;
        yield rows;
        rows = [];
      }
      yield rows;
    } catch (error) {
      throw explained(error, this.address);
    } finally {
      await session.close();
    }
  }

  async read<Row>(cypher: string, parameters?: Parameters): Promise<Row[]> {
    return (await Array.fromAsync(this.stream<Row>(cypher, parameters))).flat();
  }

  /** Runs one transaction, again after a deadlock or a restart. `isRetry` says that an earlier try may have committed. */
  async write<T>(work: (run: Run, isRetry: boolean) => Promise<T>): Promise<T> {
    const session = this.#session("WRITE");
    let tries = 0;
    const runIn =
      (transaction: ManagedTransaction): Run =>
      async <Row>(cypher: string, parameters?: Parameters) => {
        const { records } = await transaction.run(cypher, { kb: this.address.kb, ...parameters });
        return records.map((record) => [...record.values()] as Row);
      };
    try {
      return await session.executeWrite((transaction) => work(runIn(transaction), tries++ > 0));
    } catch (error) {
      throw explained(error, this.address);
    } finally {
      await session.close();
    }
  }

  /** Runs the statements of a file in `cypher/schema`, each in its own transaction. */
  async ensureSchema(name: string): Promise<void> {
    for (const statement of query(`schema/${name}`).split(/;\s*/).filter(Boolean)) {
      await this.write((run) => run(statement)).catch((error: Error) => {
        // IF NOT EXISTS does not cover another client that makes the same index at the same moment.
        if (!/equivalent .* already exists/i.test(error.message)) throw error;
      });
    }
  }

  close(): Promise<void> {
    return this.#driver.close();
  }

  #session(defaultAccessMode: "READ" | "WRITE"): Session {
    const { database } = this.address;
    return this.#driver.session({
      database,
      defaultAccessMode,
      fetchSize: FETCH_SIZE,
      bookmarkManager: this.#bookmarks,
    });
  }
}
