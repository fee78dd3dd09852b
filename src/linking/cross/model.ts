// A KB keeps each profile's fine-tuned model as two files: PROFILE.json and PROFILE.safetensors.
import { readFileSync } from "node:fs";
import { readyCrossEncoder } from "../../../models/catalogue.ts";
import { CrossEncoder, type Tuning } from "../../../models/cross/cross-encoder.ts";
import { locateStart, type StartName } from "../../../models/cross/start.ts";
import { ModelError } from "../../../models/error.ts";
import type { OnDownload } from "../../../models/model-files.ts";
import { describeNewerFormat, KbError } from "../../errors.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { type TrainedFiles, trainedPaths } from "../../kb/weights-file.ts";
import { type CrossProfile, isCross, PROFILES, type Profile } from "../profiles.ts";

const MODEL_FORMAT = 1;

/** A fine-tuned cross-encoder, with the settings by which a profile turns its scores into links. */
export interface CrossModel<Settings> extends Tuning {
  start: StartName;
  /** What it was fine-tuned on. */
  device: string;
  settings: Settings;
}

export function filesOf(profile: CrossProfile, { path, ...saved }: CrossModel<unknown>): TrainedFiles {
  return new Map([
    [`${profile}.json`, Buffer.from(JSON.stringify({ format: MODEL_FORMAT, ...saved }))],
    [`${profile}.safetensors`, readFileSync(path)],
  ]);
}

export function findModel<Settings>(kb: KnowledgeBase, profile: CrossProfile): CrossModel<Settings> | undefined {
  const paths = trainedPaths(kb.directory, kb.manifest);
  const [json, path] = [paths.get(`${profile}.json`), paths.get(`${profile}.safetensors`)];
  if (!json || !path) return undefined;
  const { format, ...saved } = JSON.parse(readFileSync(json, "utf8")) as CrossModel<Settings> & { format: number };
  if (format > MODEL_FORMAT) throw new KbError(describeNewerFormat(kb.directory, "model", format, MODEL_FORMAT));
  return { ...saved, path };
}

/** The profiles that can run on a KB as it is. */
export function usableProfiles({ directory, manifest }: KnowledgeBase): Profile[] {
  const paths = trainedPaths(directory, manifest);
  return PROFILES.filter(
    (profile) =>
      !isCross(profile) ||
      paths.has(`${profile}.json`) ||
      (profile === "accurate" && readyCrossEncoder(manifest.language)),
  );
}

export function untrained(profile: CrossProfile, reason: string): ModelError {
  return new ModelError(
    `the profile ${profile} needs a fine-tuned model, ${reason}; run "sixhop train FILE --kb KB --profile ${profile}"`,
  );
}

export async function openEncoder(
  model: Tuning & { start: StartName },
  onDownload?: OnDownload,
): Promise<CrossEncoder> {
  return CrossEncoder.open(await locateStart(model.start, onDownload), model);
}
