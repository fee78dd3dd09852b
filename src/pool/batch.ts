import { ModelError } from "../../models/error.ts";
import type { Document, LinkedDocument } from "../documents/document.ts";
import { InputError, KbError, messageOf } from "../errors.ts";
import type { LinkOptions } from "../linking/options.ts";
import type { Pipeline } from "../linking/pipeline.ts";

export interface Task {
  document: Document;
  options: LinkOptions;
}

/** An error in a form that can cross between threads, which would lose its class. */
interface Fault {
  name: string;
  message: string;
  stack?: string;
}

export type Outcome = { linked: LinkedDocument } | { fault: Fault };

const ERROR_CLASSES = [InputError, KbError, ModelError];

export function errorOf({ name, message, stack }: Fault): Error {
  const ErrorClass = ERROR_CLASSES.find((known) => known.name === name) ?? Error;
  return Object.assign(new ErrorClass(message), { stack });
}

/** Links each task alone, so that one failure spoils no other. */
export async function runBatch(pipeline: Pipeline, tasks: Task[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const { document, options } of tasks) {
    try {
      outcomes.push({ linked: await pipeline.link(document, options) });
    } catch (error) {
      const { name, stack } = error as Error;
      outcomes.push({ fault: { name, message: messageOf(error), stack } });
    }
  }
  return outcomes;
}
