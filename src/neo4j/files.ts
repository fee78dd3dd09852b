// What a KB has beside its graph. Neo4j holds each file in chunks, so that one that grows is not sent again.
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { logPath, parseLog, type Update } from "../kb/edit/log.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { type TrainedFiles, trainedPaths, WEIGHTS_FILE } from "../kb/weights-file.ts";
import type { Connection, Run } from "./connection.ts";
import { query } from "./queries.ts";

const CHUNK_BYTES = 1 << 17;

/** The name in Neo4j of a file that `train` wrote, and the reverse. */
const remoteName = (file: string): string => (file === WEIGHTS_FILE ? "weights" : `weights/${file}`);
const localName = (file: string): string => file.split("/")[1] ?? WEIGHTS_FILE;

async function writeFile(run: Run, file: string, path: string | undefined): Promise<void> {
  const content = path ? readFileSync(path) : Buffer.alloc(0);
  const count = Math.ceil(content.length / CHUNK_BYTES);
  const held = new Map(await run<[bigint, string]>(query("push/trim-file"), { file, count }));
  for (let index = 0; index < count; index++) {
    const bytes = content.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES);
    const parameters = { file, index: BigInt(index), hash: hash("sha256", bytes), bytes: new Int8Array(bytes) };
    if (held.get(parameters.index) !== parameters.hash) await run(query("push/chunk"), parameters);
  }
}

/** Makes the files in Neo4j those of a KB, within one transaction. */
export async function writeFiles(run: Run, { directory, manifest }: KnowledgeBase): Promise<void> {
  await writeFile(run, "updates", logPath(directory, manifest));
  const paths = trainedPaths(directory, manifest);
  const held = (await run<[string]>(query("pull/trained-files"))).flat().map(localName);
  for (const file of new Set([...held, ...paths.keys()])) await writeFile(run, remoteName(file), paths.get(file));
}

/** The names of the files that training has left. */
export async function listTrained(connection: Connection): Promise<string[]> {
  return (await connection.read<[string]>(query("pull/trained-files"))).flat().map(localName);
}

async function readFile(connection: Connection, file: string): Promise<Buffer> {
  const chunks = await connection.read<[Int8Array]>(query("pull/file"), { file });
  return Buffer.concat(chunks.map(([bytes]) => new Uint8Array(bytes)));
}

/** All the trained files. */
export async function readWeights(connection: Connection): Promise<TrainedFiles> {
  const files = new Map<string, Buffer>();
  for (const file of await listTrained(connection)) files.set(file, await readFile(connection, remoteName(file)));
  return files;
}

export async function readUpdates(connection: Connection): Promise<Update[]> {
  return parseLog(await readFile(connection, "updates"));
}
