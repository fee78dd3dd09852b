import { type BuildOptions, buildKb } from "../kb/build/build.ts";
import { type RecordSource, stageAll } from "../kb/build/source.ts";
import { type ImportReport, Omissions } from "../kb/build/report.ts";
import { findManifest } from "../kb/manifest.ts";
import type { KbRecord } from "../kb/records.ts";
import { describeAddress } from "./address.ts";
import type { Connection } from "./connection.ts";
import { readUpdates, readWeights } from "./files.ts";
import { Digest, stampOf } from "./items.ts";
import { mappedSource } from "./mapped-source.ts";
import { checkMapping, type Mapping } from "./mapping.ts";
import { findMark, PartlyPushedError, readWholeMark } from "./mark.ts";
import { query } from "./queries.ts";
import { scanAliases, scanEntities } from "./scan.ts";

export interface PullOptions extends Pick<BuildOptions, "language" | "encoder" | "discardEdits" | "onProgress"> {
  /** How to read a graph that sixhop did not build. The KB remembers it. */
  mapping?: Mapping;
}

async function pushedSource(connection: Connection, { onProgress }: BuildOptions): Promise<RecordSource> {
  const mark = await readWholeMark(connection);
  const { revision, language, encoder = null, entities } = mark;
  const [updates, weights] = [await readUpdates(connection), await readWeights(connection)];
  const omissions = new Omissions();
  const digest = new Digest();

  async function* batches(): AsyncIterable<KbRecord[]> {
    let read = 0;
    for await (const batch of scanEntities(connection, { omissions })) {
      read += batch.length;
      onProgress?.({ stage: "pulling entities", fraction: read / Number(entities) });
      yield batch.map(([{ item: entity }, { item: links }]) => {
        for (const item of [entity, links]) digest.add(stampOf(item));
        return { kind: "entity", entity: { ...entity, id: entity.key, links: links.targets } };
      });
    }
    onProgress?.({ stage: "pulling aliases" });
    for await (const batch of scanAliases(connection, { omissions })) {
      yield batch.map(({ item }) => {
        digest.add(stampOf(item));
        return { kind: "alias", text: item.key, occurrences: item.occurrences, senses: item.senses };
      });
    }
    const [[strays, examples]] = await connection.read<[bigint, string[]]>(query("pull/strays"));
    omissions.merge([{ reason: 'nodes without a "kb" property', count: Number(strays), examples }]);
    if ((await findMark(connection))?.revision !== revision) {
      throw new PartlyPushedError(
        `a push to ${describeAddress(connection.address)} began while it was read; try again when that is done`,
      );
    }
    source.origin = {
      revision,
      digest: String(digest),
      name: connection.address.kb,
      updates: updates.length || undefined,
    };
    if (String(digest) === mark.digest) source.version = mark.version;
  }

  const source: RecordSource = { stage: stageAll(batches()), language, encoder, updates, weights, omissions };
  return source;
}

/** @internal Compiles a graph into a KB directory, as a stream. It only reads from Neo4j. */
export async function pullKb(
  connection: Connection,
  directory: string,
  options: PullOptions = {},
): Promise<ImportReport> {
  const previous = findManifest(directory);
  const mapping = options.mapping ?? previous?.origin?.mapping;
  if (mapping === undefined) return buildKb(await pushedSource(connection, options), directory, options);
  const source = await mappedSource(connection, checkMapping(mapping), options.onProgress);
  // A mapped graph does not say its language and encoder, so those of the last pull stand.
  const chosen = previous?.origin?.mapping ? { language: previous.language, encoder: previous.encoder } : {};
  return buildKb({ ...source, ...chosen }, directory, options);
}
