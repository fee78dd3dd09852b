import { rmSync } from "node:fs";
import { Draft } from "../kb/draft.ts";
import { type ImportReport, Omissions } from "../kb/build/report.ts";
import { applyUpdates } from "../kb/edit/apply.ts";
import type { RecordSource } from "../kb/build/source.ts";
import { KnowledgeBase } from "../kb/knowledge-base.ts";
import { basePath, findManifest, foldersOf, type Manifest } from "../kb/manifest.ts";
import { addressOf, describeAddress } from "../neo4j/address.ts";
import { Connection, UnreachableError } from "../neo4j/connection.ts";
import { readUpdates, readWeights } from "../neo4j/files.ts";
import { type Mark, PartlyPushedError, readWholeMark } from "../neo4j/mark.ts";
import { pullKb } from "../neo4j/pull.ts";
import { type PushOptions, type PushReport, pushKb } from "../neo4j/push.ts";
import { cacheOf } from "./cache.ts";
import type { SourceOptions } from "./source.ts";

export const graphCacheOf = (url: string): string => cacheOf(describeAddress(addressOf(url)));

/** Makes the updates that lead from the cached version to the mark's. Gives false if more than updates lie between. */
async function catchUp(connection: Connection, directory: string, { version, revision }: Mark): Promise<boolean> {
  const log = await readUpdates(connection);
  if (log.length === 0) return false;
  return Draft.using(directory, async (draft) => {
    const cached = draft.current!;
    if (cached.origin?.revision === revision) return true;
    const missed = log.slice(cached.updates ?? 0);
    const versions = [cached.version, ...missed.map(({ id }) => id)];
    if (missed.length === 0 || versions.at(-1) !== version || missed.some(({ from }, i) => from !== versions[i]))
      return false;
    const { manifest } = await applyUpdates(draft, cached, missed, { omissions: new Omissions() });
    draft.commit({ ...manifest, origin: { ...cached.origin, revision, updates: log.length } });
    return true;
  });
}

/** The local copy of a KB in Neo4j. It is pulled again after each push; edits and mapped graphs wait for a refresh. */
export async function cachedGraph(url: string, options: SourceOptions): Promise<string> {
  const { refresh, onProgress, onWarning = (message) => process.emitWarning(message) } = options;
  const directory = graphCacheOf(url);
  const origin = refresh ? undefined : findManifest(directory)?.origin;
  if (origin?.mapping) return directory;
  try {
    await Connection.using(addressOf(url), async (connection) => {
      const mark = origin && (await readWholeMark(connection));
      const isCurrent = mark && (mark.revision === origin.revision || (await catchUp(connection, directory, mark)));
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
  await Draft.using(directory, async (draft) => {
    for (const [, folder] of foldersOf(manifest)) await draft.add(basePath(imported, folder), folder);
    draft.commit(manifest);
  }).finally(() => rmSync(imported, { recursive: true, force: true }));
}

/** Builds a KB beside the cache, and pushes it. */
export async function buildIntoGraph<Report extends ImportReport>(
  url: string,
  build: (directory: string, kept: Pick<RecordSource, "replays" | "weights">) => Promise<Report>,
  options: PushOptions,
): Promise<Report & { pushed: PushReport }> {
  const directory = graphCacheOf(url);
  const imported = `${directory}-imported`;
  // Connected first, so that a wrong password is refused before hours of reading.
  return Connection.using(addressOf(url), async (connection) => {
    const report = await build(imported, {
      replays: await readUpdates(connection),
      weights: await readWeights(connection),
    });
    const pushed = await KnowledgeBase.using(imported, (kb) => pushKb(connection, kb, options)).catch(
      (error: Error) => {
        error.message = `${error.message}. The import is kept for "sixhop push --kb ${imported}"`;
        throw error;
      },
    );
    await adopt(imported, directory, {
      ...report.manifest,
      origin: {
        revision: pushed.revision,
        name: connection.address.kb,
        updates: report.manifest.updates,
        weights: report.manifest.parts?.weights,
      },
    });
    return { ...report, pushed };
  });
}
