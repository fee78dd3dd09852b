import type { Document, LinkedDocument } from "../documents/document.ts";
import type { LinkOptions } from "../linking/options.ts";
import type { Pipeline } from "../linking/pipeline.ts";
import { type Outcome, outcomeOf } from "../threads/fault.ts";

export interface Task {
  document: Document;
  options: LinkOptions;
}

export type Outcomes = Outcome<LinkedDocument>[];

/** Links each task alone, so that one failure spoils no other. */
export async function runBatch(pipeline: Pipeline, tasks: Task[]): Promise<Outcomes> {
  const outcomes: Outcomes = [];
  for (const { document, options } of tasks) outcomes.push(await outcomeOf(() => pipeline.link(document, options)));
  return outcomes;
}
