import { entityText } from "../../kb/entity-text.ts";
import type { KbEntity } from "../../kb/knowledge-base.ts";

/** One answer to a mention: an entity, or null for NIL. */
export type Option = KbEntity | null;

/** What a cross-encoder reads of it. The NIL candidate has the multi-task paper's description. */
export function descriptionOf(option: Option, language: string): string {
  return option ? entityText(option) : language === "zh" ? "未知实体" : "unknown entity";
}
