export { ModelError } from "../models/error.ts";
export type {
  Document,
  FailedDocument,
  LinkedDocument,
  LinkedMention,
  Mention,
  RankedCandidate,
  Support,
} from "./documents/document.ts";
export { type EmbedOptions, type EmbedReport, embed } from "./embed.ts";
export { InputError, KbError, ServerError } from "./errors.ts";
export { Linker, type LinkerOptions } from "./linker.ts";
export type { LinkOptions } from "./linking/options.ts";
export { pack } from "./pack.ts";
export type { PackReport } from "./sources/pack.ts";
export type { SourceOptions } from "./sources/source.ts";
export { type TrainOptions, type TrainReport, train } from "./train.ts";
export type { Profile } from "./linking/profiles.ts";
export {
  type TrainTypesOptions,
  type TrainTypesReport,
  type TypedDocument,
  type TypedMention,
  Typer,
  type TyperOptions,
  type TypingScores,
  trainTypes,
} from "./typer.ts";
