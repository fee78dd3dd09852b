import { renameSync, rmSync } from "node:fs";
import { Draft } from "../kb/build/draft.ts";
import type { ImportReport } from "../kb/build/report.ts";
import { KnowledgeBase } from "../kb/knowledge-base.ts";
import { basePath, findManifest, type Manifest } from "../kb/manifest.ts";
import { addressOf, describeAddress } from "../neo4j/address.ts";
import { Connection, UnreachableError } from "../neo4j/connection.ts";
import { PartlyPushedError, readWholeMark } from "../neo4j/mark.ts";
import { pullKb } from "../neo4j/pull.ts";
import { type PushOptions, type PushReport, pushKb } from "../neo4j/push.ts";
import { cacheOf } from "./cache.ts";
import type { SourceOptions } from "./source.ts";

export const graphCacheOf = (url: string): string => cacheOf(describeAddress(addressOf(url)));

/** The local copy of a KB in Neo4j. It is pulled again after each push; edits and mapped graphs wait for a refresh. */
export async function cachedGraph(url: string, options: SourceOptions): Promise<string> {
  const { refresh, onProgress, onWarning = (message) => process.emitWarning(message) } = options;
  const directory = graphCacheOf(url);
  const origin = refresh ? undefined : findManifest(directory)?.origin;
  if (origin?.mapping) return directory;
  try {
    await Connection.using(addressOf(url), async (connection) => {
      const isCurrent = origin !== undefined && (await readWholeMark(connection)).revision === origin.revision;
      if (!isCurrent) await pullKb(connection, directory, { onProgress });
    });
  } catch (error) {
    if (!origin || !(error instanceof UnreachableError || error instanceof PartlyPushedError)) throw error;
    onWarning(`using the copy that was pulled earlier, as ${error.message}`);
  }
  return directory;
}

/** Moves a KB that was just pushed into the cache, which saves pulling it back. */
async function adopt(imported: string, directory: string, manifest: Manifest): Promise<void> {
  const draft = new Draft(directory);
  try {
    renameSync(basePath(imported, manifest.base), draft.base);
    await draft.publish(manifest);
  } finally {
    draft.discard();
    rmSync(imported, { recursive: true, force: true });
  }
}

/** Builds a KB beside the cache, and pushes it. */
export async function buildIntoGraph(
  url: string,
  build: (directory: string) => Promise<ImportReport>,
  options: PushOptions,
): Promise<ImportReport & { pushed: PushReport }> {
  const directory = graphCacheOf(url);
  const imported = `${directory}-imported`;
  // Connected first, so that a wrong password is refused before hours of reading.
  return Connection.using(addressOf(url), async (connection) => {
    const report = await build(imported);
    const pushed = await KnowledgeBase.using(imported, (kb) => pushKb(connection, kb, options)).catch(
      (error: Error) => {
        error.message = `${error.message}. The import is kept for "sixhop push --kb ${imported}"`;
        throw error;
      },
    );
    await adopt(imported, directory, {
      ...report.manifest,
      origin: { revision: pushed.revision, name: connection.address.kb },
    });
    return { ...report, pushed };
  });
}
