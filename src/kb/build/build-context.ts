import type { Folding } from "../../text/fold.ts";
import type { BaseWriter } from "./base-writer.ts";
import type { OnProgress } from "./report.ts";
import type { Workbench } from "./workbench.ts";

/** What the steps of one build share. */
export interface Build {
  workbench: Workbench;
  base: BaseWriter;
  folding: Folding;
  threads: number;
  onProgress: OnProgress;
}
