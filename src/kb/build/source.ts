import type { Update } from "../edit/log.ts";
import type { Origin } from "../manifest.ts";
import type { KbRecord } from "../records.ts";
import type { TrainedFiles } from "../weights-file.ts";
import type { Omissions } from "./report.ts";
import type { Staged } from "./staged.ts";
import { Staging } from "./staging.ts";

/** Where a build gets its records, and what that source says of itself once it is read. */
export interface RecordSource {
  /** Writes all records into a folder. */
  stage(folder: string): Promise<Staged>;
  /** Names the input. A build that was killed leaves its folder to the next one with the same key. */
  resumeKey?: string;
  language?: string;
  /** The encoder that goes with that language; null for none. */
  encoder?: string | null;
  /** The version that these very records had under that language and encoder. */
  version?: string;
  origin?: Origin;
  /** The updates that the records have in them already. */
  updates?: Update[];
  /** The updates to make after them, in place of those of the KB directory. */
  replays?: Update[];
  /** The trained files that go with the records, even if none. Without this, the KB directory's own do. */
  weights?: TrainedFiles;
  /** What the source itself left out. */
  omissions?: Omissions;
  /** Makes a repeated id an error, with this advice. */
  repeatedIdAdvice?: string;
}

/** Stages records on this thread. */
export function stageAll(
  batches: AsyncIterable<Iterable<KbRecord>> | Iterable<Iterable<KbRecord>>,
): RecordSource["stage"] {
  return async (folder) => {
    const staging = new Staging(folder);
    try {
      for await (const batch of batches) for (const record of batch) staging.add(record);
      return staging.flush();
    } finally {
      staging.close();
    }
  };
}
