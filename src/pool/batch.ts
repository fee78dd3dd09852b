import { setImmediate } from "node:timers/promises";
import type { Document, LinkedMention } from "../documents/document.ts";
import type { LinkOptions } from "../linking/options.ts";
import type { Pipeline } from "../linking/pipeline.ts";
import { type Outcome, outcomeOf } from "../threads/fault.ts";

const MENTIONS_A_PIECE = 500;

export interface Task {
  document: Document;
  options: LinkOptions;
}

/** A document's mentions as they leave a thread: JSON, which is quicker to read than a structured clone, in pieces. */
export type Packed = string[];

export type Outcomes = Outcome<Packed>[];

function pack(mentions: LinkedMention[]): Packed {
  return Array.from({ length: Math.ceil(mentions.length / MENTIONS_A_PIECE) }, (_, piece) =>
    JSON.stringify(mentions.slice(piece * MENTIONS_A_PIECE, (piece + 1) * MENTIONS_A_PIECE)),
  );
}

/** Reads a piece at a time, so that a long document does not hold the calling thread. */
export async function unpack(pieces: Packed): Promise<LinkedMention[]> {
  const mentions: LinkedMention[] = [];
  for (const piece of pieces) {
    if (mentions.length > 0) await setImmediate();
    mentions.push(...(JSON.parse(piece) as LinkedMention[]));
  }
  return mentions;
}

/** Links each task alone, so that one failure spoils no other. */
export async function runBatch(pipeline: Pipeline, tasks: Task[]): Promise<Outcomes> {
  const outcomes: Outcomes = [];
  for (const { document, options } of tasks)
    outcomes.push(await outcomeOf(async () => pack((await pipeline.link(document, options)).mentions)));
  return outcomes;
}
