import { ModelError } from "../../../models/error.ts";
import type { Draft } from "../../kb/draft.ts";
import { KnowledgeBase } from "../../kb/knowledge-base.ts";
import type { Manifest } from "../../kb/manifest.ts";
import { readTrained, withTrained } from "../../kb/weights-file.ts";
import { filesOf, findModel } from "../../linking/cross/model.ts";
import type { Example } from "../course.ts";
import { labelsIn, type Plan } from "./plan.ts";
import { accuracyUnder, calibrate, fineTune, type Listeners } from "./session.ts";

/** What fine-tuning came to. The figures are the share of the development mentions that are right. */
export interface CrossOutcome {
  mentions: { training: number; dev: number };
  /** With the profile's old model. Without one, `accurate` is compared with `balanced`, and the others with nothing. */
  before?: number;
  /** Undefined if the development mentions have only types. */
  after?: number;
  /** What the model was fine-tuned on. */
  device: string;
}

/** Undefined where there is no old model, or none that still runs. */
async function oldAccuracy(
  kb: KnowledgeBase,
  { profile, dev }: Plan,
  listeners: Listeners,
): Promise<number | undefined> {
  if (!findModel(kb, profile)) return undefined;
  return accuracyUnder(kb, profile, dev, listeners).catch((error: unknown) => {
    if (error instanceof ModelError) return undefined;
    throw error;
  });
}

/**
 * The version with a profile's new model. It is not committed. Undefined while the plan's job waits to be run.
 * `trainBalanced` gives the version that `accurate` builds on.
 */
export async function withFineTuned(
  draft: Draft,
  kb: KnowledgeBase,
  plan: Plan,
  trainBalanced: (training: Example[], dev: Example[]) => Promise<{ manifest: Manifest; before: number }>,
  listeners: Listeners,
): Promise<{ manifest: Manifest; outcome: CrossOutcome } | undefined> {
  const { directory } = draft;
  const { profile, training, dev } = plan;
  const tuned = await fineTune(kb, plan, listeners);
  if (!tuned) return undefined;
  const old = await oldAccuracy(kb, plan, listeners);
  const balanced = profile === "accurate" ? await trainBalanced(training, dev) : undefined;
  const manifest = balanced?.manifest ?? kb.manifest;
  const { model, accuracy } = await KnowledgeBase.using({ directory, manifest }, (next) =>
    calibrate(next, plan, tuned, listeners),
  );
  const files = new Map([...readTrained(directory, manifest), ...filesOf(profile, model)]);
  const mentions = { training: labelsIn(training), dev: labelsIn(dev) };
  const hasLinks = dev.some((example) => example.mentions.some(({ entity }) => entity !== undefined));
  const next = await withTrained(draft, manifest, files);
  return {
    manifest: next,
    outcome: {
      mentions,
      before: old ?? balanced?.before,
      after: hasLinks ? accuracy : undefined,
      device: tuned.device,
    },
  };
}
