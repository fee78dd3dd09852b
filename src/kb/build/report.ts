import type { Manifest } from "../manifest.ts";

export const MAX_EXAMPLES = 3;

/** Input that did not reach the KB. */
export interface Omission {
  reason: string;
  count: number;
  examples: string[];
  /** Set where the input was kept, but perhaps not as it was meant. */
  isKept?: boolean;
}

/** Counts omissions by their reason. */
export class Omissions {
  readonly #byReason = new Map<string, Omission>();

  add(reason: string, example: string): void {
    this.merge([{ reason, count: 1, examples: [example] }]);
  }

  doubt(reason: string, example: string): void {
    this.merge([{ reason, count: 1, examples: [example], isKept: true }]);
  }

  merge(others: Omission[]): void {
    for (const { reason, count, examples, ...rest } of others) {
      const omission = this.#byReason.get(reason) ?? { reason, count: 0, examples: [], ...rest };
      this.#byReason.set(reason, omission);
      omission.count += count;
      if (omission.examples.length >= MAX_EXAMPLES) continue;
      omission.examples = [...new Set([...omission.examples, ...examples])].slice(0, MAX_EXAMPLES);
    }
  }

  list(): Omission[] {
    return [...this.#byReason.values()];
  }
}

export interface ImportReport {
  manifest: Manifest;
  redirects: number;
  disambiguations: number;
  /** Entities with a type, and with a Wikidata id. */
  typed: number;
  identified: number;
  /** Earlier updates that were made again. */
  replayed?: number;
  omissions: Omission[];
}

export interface ImportProgress {
  stage: string;
  /** How much of the stage is done, 0 to 1, where that is known. */
  fraction?: number;
  /** How much text the stage has been through, where it reads any. */
  bytes?: number;
}

export type OnProgress = (progress: ImportProgress) => void;

/** Reports a model's download as a stage. */
export function downloadsAs(onProgress: OnProgress | undefined): (model: string, fraction: number) => void {
  return (model, fraction) => onProgress?.({ stage: `downloading ${model}`, fraction });
}
