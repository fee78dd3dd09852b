import { z } from "zod";
import { InputError } from "../src/errors.ts";
import { type FieldOptions, fieldOptionsSchema } from "../src/files/columns.ts";
import { validate } from "../src/files/schema.ts";
import { type Omission, Omissions } from "../src/kb/build/report.ts";
import { applyUpdates, updateOf } from "../src/kb/edit/apply.ts";
import type { Edit, PlacedEdit } from "../src/kb/edit/edit.ts";
import type { KbCounts, Manifest } from "../src/kb/manifest.ts";
import type { PushReport } from "../src/neo4j/push.ts";
import { type ChangeOptions, changeKb } from "../src/sources/change.ts";
import { checkEdit, MAX_EDITS, readEdits } from "./own/edits.ts";

export interface UpdateOptions extends FieldOptions, ChangeOptions {}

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
    ...fieldOptionsSchema.shape,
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
  if (edits.length === 0) throw new InputError("there are no edits to make");
  const {
    manifest,
    previous,
    isCompacted = false,
    pushed,
  } = await changeKb(kb, options, (draft, current) =>
    applyUpdates(draft, current, [updateOf(current.version, edits)], { omissions, onProgress: options.onProgress }),
  );
  return { manifest, edits: edits.length, before: previous.counts, isCompacted, omissions: omissions.list(), pushed };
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
