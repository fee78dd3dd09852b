import type { Bytes } from "../src/files/bytes.ts";
import type { Staged } from "../src/kb/build/staged.ts";
import type { Staging } from "../src/kb/build/staging.ts";
import { type Format, IMPORTERS } from "./formats.ts";
import type { Facts, Position, Settings } from "./importer.ts";

/** All that a thread needs to read some of a file, beside the bytes. */
export interface Assignment extends Position {
  format: Format;
  name: string;
  settings: Settings;
  /** Of its first record. */
  serial: number;
}

export interface PieceRequest extends Assignment {
  bytes: Uint8Array;
}

export interface PieceReply {
  staged: Staged;
  facts: Facts;
}

/** Reads some bytes into a staging. What they say of the KB goes into `facts`, even if they are cut short. */
export async function stagePiece(assignment: Assignment, bytes: Bytes, staging: Staging, facts: Facts): Promise<void> {
  staging.serial = assignment.serial;
  const file = { ...assignment, bytes, facts, omissions: staging.omissions };
  for await (const records of IMPORTERS[assignment.format].read(file))
    for (const record of records) staging.add(record);
}
