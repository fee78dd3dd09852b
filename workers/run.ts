import { z } from "zod";
import { describeNewerFormat, InputError, ServerError } from "../src/errors.ts";
import type { LinkOptions } from "../src/linking/options.ts";
import type { RecordMode } from "../src/neo4j/record-modes.ts";

/** Of all that sixhop writes to Redis. */
export const QUEUE_FORMAT = 3;
/** From this one on, a document may be a CCKS row, to be written back as one. */
export const FIRST_WITH_CCKS = 3;

/** In seconds. A timer takes no more than 24 days. */
export const timeLimitSchema = z.number().positive().max(1e6);

/** What a run fixes for all its documents. */
export interface RunSettings {
  options: LinkOptions;
  record?: RecordMode;
}

/** The counters of a run, each 0 until it is first set. Documents are counted in input order. */
export const COUNTERS = [
  "format",
  "createdAt",
  /** Seconds for one document. */
  "timeLimit",
  "batches",
  "documents",
  /** The likely total, while the input is still being read. */
  "expected",
  "doneBatches",
  "done",
  "failed",
  /** Of the failed: those that a retry may mend, those that it has queued, and those that it has mended. */
  "retryable",
  "retrying",
  "patches",
  /** Links to entities that Neo4j lacks. */
  "unrecorded",
  /** The first results, which have left Redis. */
  "collectedBatches",
  "collected",
  /** How many collectors have claimed the output. Only the last may release results. */
  "claims",
  /** Of waiting documents, uncollected results and retryable failures. */
  "heldBytes",
  "isSealed",
  "isCancelled",
  /** When a submitter last showed that it is alive. */
  "submitterAt",
  /** Whether it waits for somebody to collect results. */
  "isHeldBack",
  /** Whether it collects them itself, into a file. */
  "isCollecting",
  /** Progress some seconds ago, for the rate. */
  "sampleAt",
  "sampleDone",
  /** By Redis's clock, as all times here are. */
  "now",
] as const;

export type RunState = Record<(typeof COUNTERS)[number], number> & {
  /** New each time that a name is used. All the run's keys have it. */
  id: string;
  name: string;
  settings: RunSettings;
  /** Of the KB. If the submitter named none, the first worker sets it. */
  version: string | undefined;
  /** Where the collected results went. */
  output: string | undefined;
  /** A line of the output file, by which it is known again. */
  witness: string | undefined;
};

/** A document as JSON with the place it was read at, or the error record of a line that held none. */
export type BatchEntry = [json: string, place: string] | [failure: string];

/** A job. `first` is the position of its first document in the run. */
export interface Batch {
  /** Undefined for a failed document that is tried again. */
  number: number | undefined;
  first: number;
  entries: BatchEntry[];
  /** Its part of the backlog until it is done: its size, or the likely size of its results. */
  bytes: number;
}

/** What became of one document. */
export interface Outcome {
  /** Its line of output. */
  line: string;
  /** `bad` input would fail again. A document that `crashed` or ran out of time may not. */
  fault?: "bad" | "crashed";
}

/** Redis no longer has what it was given. */
export class LostWorkError extends ServerError {}

export const hasWork = (run: RunState): boolean => run.doneBatches < run.batches || run.retrying > 0;

export const isComplete = (run: RunState): boolean => run.isSealed > 0 && !hasWork(run);

export function checkNotCancelled({ name, isCancelled }: RunState): void {
  if (isCancelled) throw new InputError(`the run ${name} was cancelled; "sixhop remove ${name}" frees its name`);
}

export function formatFault({ name, format }: RunState): string | undefined {
  return format > QUEUE_FORMAT ? describeNewerFormat(`the run ${name}`, "queue", format, QUEUE_FORMAT) : undefined;
}
