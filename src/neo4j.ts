// The public `sixhop/neo4j`.
import { InputError } from "./errors.ts";
import type { ImportReport } from "./kb/build/report.ts";
import { KnowledgeBase } from "./kb/knowledge-base.ts";
import { findManifest, readManifest } from "./kb/manifest.ts";
import { addressFor } from "./neo4j/address.ts";
import { Connection } from "./neo4j/connection.ts";
import { writeCsv } from "./neo4j/csv.ts";
import { type PullOptions, pullKb } from "./neo4j/pull.ts";
import { type PushOptions, type PushReport, pushKb } from "./neo4j/push.ts";
import { removeRun } from "./neo4j/run-writer.ts";
import { graphCacheOf } from "./sources/cached-graph.ts";
import { kindOf, locateKb, type SourceOptions } from "./sources/source.ts";

export type { Mapping } from "./neo4j/mapping.ts";
export type { RecordMode } from "./neo4j/record-modes.ts";
export { Recorder, type RecorderOptions } from "./recorder.ts";
export type { PullOptions, PushOptions, PushReport };

export interface Server {
  /** `neo4j://HOST[:PORT][/DATABASE][#KB]`. The default is NEO4J_URI. */
  neo4j?: string;
}

/**
 * Makes a KB in Neo4j equal to a local one, by writing what differs.
 *
 * @example
 * await push("kb", { neo4j: "neo4j://localhost#films" });
 */
export async function push(kb: string, options: Server & PushOptions & SourceOptions = {}): Promise<PushReport> {
  return KnowledgeBase.using(await locateKb(kb, options), (opened) =>
    Connection.using(addressFor(kb, options.neo4j, opened.manifest), (connection) =>
      pushKb(connection, opened, options),
    ),
  );
}

/** Writes a KB as files for Neo4j's bulk importer, and gives the arguments for `neo4j-admin`. It needs no server. */
export async function pushCsv(kb: string, folder: string, options: Server & SourceOptions = {}): Promise<string[]> {
  const named = options.neo4j ?? (process.env.NEO4J_URI || kindOf(kb) === "neo4j" ? undefined : "neo4j://localhost");
  return KnowledgeBase.using(await locateKb(kb, options), (opened) => {
    const { kb: name, database = "neo4j" } = addressFor(kb, named, opened.manifest);
    const files = writeCsv(opened, name, folder, options.onProgress);
    // The database's name must come before the options.
    return ["database", "import", "full", database, "--id-type=integer", "--multiline-fields=true", ...files];
  });
}

/**
 * Compiles a graph into a KB directory or, given a Neo4j URL as `kb`, into the cache that opening that URL reads.
 *
 * @example
 * await pull("kb", { mapping: { labels: ["Person", "Company"], description: "summary" } });
 */
export async function pull(kb: string, options: Server & PullOptions = {}): Promise<ImportReport> {
  const kind = kindOf(kb);
  if (kind === "pack") throw new InputError("expected a directory to pull into, found a file or a pack's URL");
  if (kind === "neo4j" && options.neo4j) throw new InputError("the KB is a Neo4j URL already; name no other server");
  const directory = kind === "neo4j" ? graphCacheOf(kb) : kb;
  return Connection.using(addressFor(kb, options.neo4j, findManifest(directory)), (connection) =>
    pullKb(connection, directory, options),
  );
}

/** Removes a recorded run from Neo4j, and gives the number of its documents. `kb` is the one it was recorded with. */
export async function forget(run: string, { neo4j, kb = "" }: Server & { kb?: string } = {}): Promise<number> {
  const manifest = kb === "" || kindOf(kb) === "neo4j" ? undefined : readManifest(await locateKb(kb));
  return Connection.using(addressFor(kb, neo4j, manifest), (connection) => removeRun(connection, run));
}
