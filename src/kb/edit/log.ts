// Every update of a KB, one a line, so that an import can make them again.
import { appendFileSync, constants, copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { KbError, messageOf } from "../../errors.ts";
import { basePath, type Manifest } from "../manifest.ts";
import type { PlacedEdit } from "./edit.ts";

const LOG_FILE = "log.jsonl";
const NEWLINE = 0x0a;

export interface Update {
  /** The version that it first made, and the one that it made that from. */
  id: string;
  from: string;
  edits: PlacedEdit[];
}

export function logPath(directory: string, { parts }: Manifest): string | undefined {
  return parts?.edits && join(basePath(directory, parts.edits), LOG_FILE);
}

export function parseLog(bytes: Buffer): Update[] {
  const updates: Update[] = [];
  for (let start = 0, end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start))
    updates.push(JSON.parse(bytes.toString("utf8", start, end)) as Update);
  return updates;
}

export function readLog(directory: string, manifest: Manifest): Update[] {
  const path = logPath(directory, manifest);
  try {
    const updates = path ? parseLog(readFileSync(path)) : [];
    if (updates.length !== (manifest.updates ?? 0)) throw new Error("some are missing");
    return updates;
  } catch (error) {
    throw new KbError(`cannot read the updates of ${directory} (${messageOf(error)}); import with --discard-edits`);
  }
}

export const withoutPlaces = (edits: PlacedEdit[]): PlacedEdit[] =>
  edits.map((edit) => ({ ...edit, place: undefined }));

/** Writes into a folder an earlier log, if there is one, and some more updates. */
export function writeLog(folder: string, earlier: string | undefined, updates: Update[]): void {
  const path = join(folder, LOG_FILE);
  if (earlier) copyFileSync(earlier, path, constants.COPYFILE_FICLONE);
  for (const { id, from, edits } of updates)
    appendFileSync(path, `${JSON.stringify({ id, from, edits: withoutPlaces(edits) })}\n`);
}
