import type { Manifest } from "../manifest.ts";

export const MAX_EXAMPLES = 3;

/** Input that did not reach the KB. */
export interface Omission {
  reason: string;
  count: number;
  examples: string[];
}

export interface ImportReport {
  manifest: Manifest;
  redirects: number;
  disambiguations: number;
  omissions: Omission[];
}

export interface ImportProgress {
  stage: string;
  /** How much of the stage is done, 0 to 1, where that is known. */
  fraction?: number;
}

export type OnProgress = (progress: ImportProgress) => void;
