import { z } from "zod";
import { InputError } from "../src/errors.ts";
import { tableOptionsSchema } from "../src/files/columns.ts";
import { validate } from "../src/files/schema.ts";
import { type Omission, Omissions, type OnProgress } from "../src/kb/build/report.ts";
import { Draft } from "../src/kb/draft.ts";
import { applyUpdates, updateOf } from "../src/kb/edit/apply.ts";
import type { Edit, PlacedEdit } from "../src/kb/edit/edit.ts";
import { type KbCounts, type Manifest, readManifest } from "../src/kb/manifest.ts";
import { addressFor } from "../src/neo4j/address.ts";
import type { PushReport } from "../src/neo4j/push.ts";
import { kindOf, locateKb } from "../src/sources/source.ts";
import type { FieldOptions } from "./importer.ts";
import { checkEdit, MAX_EDITS, readEdits } from "./own/edits.ts";

export interface UpdateOptions extends FieldOptions {
  /** Where a KB directory was pushed to. It gets the change too, or else neither does. */
  neo4j?: string;
  /** Overwrite edits and updates in Neo4j that this KB lacks, where they are in the way. */
  force?: boolean;
  onProgress?: OnProgress;
}

export interface UpdateReport {
  manifest: Manifest;
  edits: number;
  /** The counts of the version before. */
  before: KbCounts;
  /** Whether the changes so far went into a new base, which takes as long as an import. */
  isCompacted: boolean;
  omissions: Omission[];
  pushed?: PushReport;
}

const optionsSchema = z
  .strictObject({
    ...tableOptionsSchema.shape,
    listSeparator: z.string().min(1),
    neo4j: z.string(),
    force: z.boolean(),
    onProgress: z.unknown(),
  })
  .partial();

async function updateKb(
  edits: PlacedEdit[],
  kb: string,
  options: UpdateOptions,
  omissions: Omissions,
): Promise<UpdateReport> {
  const { neo4j, onProgress } = options;
  const kind = kindOf(kb);
  if (edits.length === 0) throw new InputError("there are no edits to make");
  if (kind === "pack") throw new InputError("a pack never changes; update the KB that it was made from, and pack that");
  if (kind === "neo4j" && neo4j) throw new InputError("the KB is a Neo4j URL already; name no other server");
  const directory = await locateKb(kb, { onProgress, onWarning: () => {} });
  const isShared = kind === "neo4j" || neo4j !== undefined;
  if (readManifest(directory).origin?.mapping && isShared)
    throw new InputError(
      "sixhop never writes to a mapped graph; change it with Cypher, or pull it into a directory and update that",
    );

  return Draft.using(directory, async (draft) => {
    const previous = draft.current!;
    const applied = await applyUpdates(draft, previous, [updateOf(previous.version, edits)], { omissions, onProgress });
    let { manifest } = applied;
    let pushed: PushReport | undefined;
    if (isShared) {
      const { pushUpdate } = await import("../src/neo4j/push-update.ts");
      const change = { directory, previous, manifest, touched: applied.touched! };
      pushed = await pushUpdate(addressFor(kb, neo4j, previous), change, options);
      if (kind === "neo4j")
        manifest = {
          ...manifest,
          origin: { ...manifest.origin, revision: pushed.revision, updates: manifest.updates },
        };
    }
    draft.commit(manifest);
    return {
      manifest,
      edits: edits.length,
      before: previous.counts,
      isCompacted: applied.isCompacted!,
      omissions: omissions.list(),
      pushed,
    };
  });
}

/**
 * Makes a new version of a KB directory or of a KB in Neo4j, with all of the edits or none.
 *
 * @example
 * await update([{ id: "Q90", add: { aliases: ["Paname"] } }, { id: "Q1", delete: true }], "kb");
 */
export async function update(edits: Edit[], kb: string, options: UpdateOptions = {}): Promise<UpdateReport> {
  validate(z.object({ edits: z.array(z.unknown()).max(MAX_EDITS), kb: z.string(), options: optionsSchema }), {
    edits,
    kb,
    options,
  });
  return updateKb(
    edits.map((edit, i) => checkEdit(edit, { file: `edits[${i}]` })),
    kb,
    options,
    new Omissions(),
  );
}

/** The same, with the edits in files of JSON Lines, JSON arrays or tables. */
export async function updateFromFiles(paths: string[], kb: string, options: UpdateOptions = {}): Promise<UpdateReport> {
  validate(z.object({ paths: z.array(z.string()), kb: z.string(), options: optionsSchema }), { paths, kb, options });
  const omissions = new Omissions();
  return updateKb(await readEdits(paths, options, omissions), kb, options, omissions);
}
