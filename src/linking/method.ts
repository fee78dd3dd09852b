import type { OnDownload } from "../../models/model-files.ts";
import type { Mention } from "../documents/document.ts";
import type { BsaedSettings } from "./bsaed.ts";
import type { Explainer } from "./explain.ts";
import type { Weights } from "./learned/weights.ts";
import type { Name } from "./names.ts";
import type { Ranking } from "./ranking.ts";

/** What a profile puts into the pipeline. */
export interface Method {
  /** The mentions of a text, in order and never overlapping. `kept` are among them. */
  detect(text: string, kept: Mention[]): Mention[];
  /** Each mention's name and ranking, in their order. */
  rank(
    text: string,
    mentions: Mention[],
    explainer: Explainer | undefined,
    listsAll: boolean,
  ): Promise<[Name, Ranking][]>;
  close(): Promise<void>;
}

/** Whether a mention was given, or is known to be a name. What only the rules found is none unless it is an entity. */
export const staysIfNil = ({ given, chance }: Mention): boolean => given !== undefined || Boolean(chance);

export interface MethodOptions {
  onDownload?: OnDownload;
  /** These three are for ablations. */
  settings?: BsaedSettings;
  weights?: Weights;
  pathBound?: number;
}
