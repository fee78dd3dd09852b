import { randomUUID } from "node:crypto";
import { InputError } from "../errors.ts";
import { type Omission, Omissions } from "../kb/build/report.ts";
import type { SharedKb } from "../kb/knowledge-base.ts";
import type { Manifest } from "../kb/manifest.ts";
import { type Address, checkName, describeAddress } from "./address.ts";
import { Connection, type Run } from "./connection.ts";
import type { DocumentRow } from "./document-row.ts";
import { findEntityNodes } from "./entity-nodes.ts";
import { checkMapping, type Mapping } from "./mapping.ts";
import { checkFormat, checkHoldsKb, GRAPH_FORMAT } from "./mark.ts";
import { query } from "./queries.ts";

export const NO_NODE = "links to entities that have no node in Neo4j";
const REPLACED = "documents replaced by a later one with the same id";

/** Writes the documents of one recorded run. Writing one again replaces it. */
export class RunWriter {
  readonly #connection: Connection;
  readonly #run: string;
  readonly #version: string;
  readonly #mapping: Mapping | undefined;
  /** Marks each document, which shows when this writer meets an id twice. */
  readonly #writer = randomUUID();

  private constructor(connection: Connection, run: string, { version, origin }: Manifest) {
    this.#connection = connection;
    this.#run = run;
    this.#version = version;
    this.#mapping = origin?.mapping === undefined ? undefined : checkMapping(origin.mapping);
  }

  /** Fails at once if the server lacks the KB, or refuses writes. */
  static async open(address: Address, run: string, kb: SharedKb): Promise<RunWriter> {
    const { manifest } = kb;
    checkName(run, "run");
    const connection = await Connection.open(address);
    try {
      if (!manifest.origin?.mapping) await checkHoldsKb(connection, kb);
      await connection.ensureSchema("records");
      return new RunWriter(connection, run, manifest);
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  /** Writes some documents in one transaction. Gives what it had to leave out. */
  write(rows: DocumentRow[]): Promise<Omission[]> {
    return this.#connection.write(async (run, isRetry) => {
      const omissions = new Omissions();
      const byId = new Map<string, DocumentRow>();
      for (const row of rows) {
        if (byId.has(row.id) && row.hasOwnId) omissions.add(REPLACED, row.id);
        byId.set(row.id, row);
      }
      const parameters = { run: this.#run, version: this.#version, format: GRAPH_FORMAT, writer: this.#writer };
      // This locks the run's node. Writers then take turns, where they would deadlock on popular entities.
      const [[format]] = await run<[bigint]>(query("record/run"), parameters);
      checkFormat(format, `the run "${this.#run}"`);
      for (const [id] of await run<[string]>(query("record/clear"), { ...parameters, ids: [...byId.keys()] })) {
        if (!isRetry && byId.get(id)!.hasOwnId) omissions.add(REPLACED, id);
      }
      await this.#create(run, [...byId.values()], omissions);
      return omissions.list();
    });
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  async #create(run: Run, rows: DocumentRow[], omissions: Omissions): Promise<void> {
    const entities = rows.flatMap(({ links, candidates }) => [...links, ...candidates]);
    const nodes = await findEntityNodes(
      run,
      new Map(entities.map(({ entity, name }) => [entity, name])),
      this.#mapping,
    );
    const documents = rows.map(({ id, text, links }) => ({
      id,
      text,
      links: links.flatMap(({ entity, count, score }) => {
        if (!nodes.has(entity)) omissions.add(NO_NODE, entity);
        return nodes.has(entity) ? [[nodes.get(entity), entity, count, score]] : [];
      }),
    }));
    await run(query("record/links"), { run: this.#run, documents });
    const graphs = rows
      .filter(({ mentions }) => mentions.length > 0)
      .map(({ id, mentions, edges, candidates }) => ({
        id,
        mentions,
        edges,
        candidates: candidates.map(({ entity, isWinner, properties }) => ({
          element: nodes.get(entity) ?? null,
          isWinner,
          properties,
        })),
      }));
    if (graphs.length > 0) await run(query("record/graphs"), { run: this.#run, documents: graphs });
  }
}

/** Removes a recorded run, some documents at a time. Gives their number. */
export async function removeRun(connection: Connection, name: string): Promise<number> {
  const runs = new Map(await connection.read<[string, bigint]>(query("record/runs")));
  if (!runs.has(name)) {
    const known = runs.size > 0 ? `its runs are ${[...runs.keys()].join(", ")}` : "it has none";
    throw new InputError(`${describeAddress(connection.address)} has no recorded run "${name}"; ${known}`);
  }
  checkFormat(runs.get(name)!, `the run "${name}"`);
  let total = 0;
  for (let removed = 1; removed > 0; total += removed) {
    removed = await connection.write(async (run) => {
      const ids = (await run<[string]>(query("record/some-documents"), { run: name })).flat();
      const steps = ids.length > 0 ? ["clear", "remove-documents"] : ["remove-run"];
      for (const step of steps) await run(query(`record/${step}`), { run: name, ids, writer: null });
      return ids.length;
    });
  }
  return total;
}
