import { join } from "node:path";
import {
  type DuckDBConnection,
  type DuckDBDataChunk,
  DuckDBInstance,
  DuckDBScalarFunction,
  VARCHAR,
} from "@duckdb/node-api";
import { MAX_EXAMPLES, type Omission } from "./report.ts";

// Joins and sorts spill to disk past this, so memory does not grow with the dump.
const MEMORY_LIMIT = "1500MB";
// Each thread needs its own share of that memory.
const MAX_THREADS = 4;

const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** A throwaway DuckDB database, where an import joins, counts and sorts. */
export class Workbench {
  readonly #instance: DuckDBInstance;
  readonly #connection: DuckDBConnection;

  private constructor(instance: DuckDBInstance, connection: DuckDBConnection) {
    this.#instance = instance;
    this.#connection = connection;
  }

  static async open(folder: string, threads: number): Promise<Workbench> {
    const instance = await DuckDBInstance.create(join(folder, "workbench.duckdb"), {
      memory_limit: MEMORY_LIMIT,
      // Turned off, it would save memory, but DuckDB 2.0.0 then streams even an ORDER BY out of order.
      preserve_insertion_order: "true",
      autoinstall_known_extensions: "false",
    });
    const workbench = new Workbench(instance, await instance.connect());
    await workbench.run(`SET threads = ${Math.min(threads, MAX_THREADS)}`);
    return workbench;
  }

  async run(sql: string): Promise<void> {
    await this.#connection.run(sql);
  }

  /** Makes some JSON Lines files readable as the view `staged_NAME`. */
  attach({ name, paths, columns }: { name: string; paths: string[]; columns: string }): Promise<void> {
    // DuckDB reads a path as a glob, and a folder's name as a partition if it has "=".
    const literals = paths.map((path) => quoted(path.replace(/[*?[]/g, "[$&]")));
    return this.run(`CREATE VIEW staged_${name} AS
      FROM read_json([${literals.join()}], format = 'newline_delimited', hive_partitioning = false, columns = {${columns}})`);
  }

  /** Lets SQL call a function from text to text, so that text logic stays in one language. */
  define(name: string, transform: (text: string) => string | null): void {
    this.#connection.registerScalarFunction(
      DuckDBScalarFunction.create({
        name,
        parameterTypes: [VARCHAR],
        returnType: VARCHAR,
        mainFunction: (_info, input, output) => {
          const texts = input.getColumnVector(0);
          for (let row = 0; row < input.rowCount; row++) {
            const text = texts.getItem(row) as string | null;
            output.setItem(row, text === null ? null : transform(text));
          }
          output.flush();
        },
      }),
    );
  }

  async *chunks(sql: string): AsyncIterable<DuckDBDataChunk> {
    yield* await this.#connection.stream(sql);
  }

  /** A query's rows, a few thousand at a time. */
  async *rows<Row>(sql: string): AsyncIterable<Row[]> {
    for await (const chunk of this.chunks(sql)) yield chunk.getRows() as Row[];
  }

  /** The rows of a query that is sorted by its first column, gathered by that column. */
  async *groups<Row extends [unknown, ...unknown[]]>(sql: string): AsyncIterable<Row[][]> {
    let groups: Row[][] = [];
    for await (const rows of this.rows<Row>(sql)) {
      for (const row of rows) {
        if (groups.at(-1)?.[0][0] === row[0]) groups.at(-1)!.push(row);
        else groups.push([row]);
      }
      // The last group may go on in the next rows.
      const unfinished = groups.splice(-1);
      yield groups;
      groups = unfinished;
    }
    yield groups;
  }

  async number(sql: string): Promise<number> {
    return Number((await this.#connection.runAndReadAll(sql)).value(0, 0));
  }

  /** Counts the rows of a query that has the column `example`, and keeps a few. */
  async omission(reason: string, sql: string): Promise<Omission> {
    const result = await this.#connection.runAndReadAll(`SELECT count(*), min(example, ${MAX_EXAMPLES}) FROM (${sql})`);
    const [[count, examples]] = result.getRowsJS() as [bigint, string[] | null][];
    return { reason, count: Number(count), examples: [...new Set(examples)] };
  }

  close(): void {
    this.#connection.closeSync();
    this.#instance.closeSync();
  }
}
