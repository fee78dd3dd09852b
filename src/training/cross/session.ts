import { join } from "node:path";
import { chooseStart } from "../../../models/catalogue.ts";
import type { CrossEncoder } from "../../../models/cross/cross-encoder.ts";
import { locateStart } from "../../../models/cross/start.ts";
import { readResult, TUNED_FILE, writeJob } from "../../../models/finetune/job.ts";
import { runJob } from "../../../models/finetune/python.ts";
import type { OnDownload } from "../../../models/model-files.ts";
import { meanOf } from "../../../models/vectors.ts";
import type { OnProgress } from "../../kb/build/report.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { matchesOf } from "../../linking/cross/close-calls.ts";
import { describe, type MffSettings, mffRanker, readFeatures } from "../../linking/cross/mff.ts";
import { type CrossModel, openEncoder } from "../../linking/cross/model.ts";
import { type MultitaskSettings, multitaskRanker } from "../../linking/cross/multitask.ts";
import { countLabels } from "../../linking/cross/popularity.ts";
import { Reader } from "../../linking/cross/reader.ts";
import { learnedMethod } from "../../linking/learned/method.ts";
import { openMethod } from "../../linking/open-method.ts";
import type { Profile } from "../../linking/profiles.ts";
import type { Example } from "../course.ts";
import { type Answer, accuracyOf, answersOf } from "./answers.ts";
import { type Call, callRanker, fitCombination, fitMff, fitMultitask } from "./calibration.ts";
import { prepareJob } from "./job.ts";
import type { Plan } from "./plan.ts";

const CENTRED_ENTITIES = 100;

export interface Listeners {
  onProgress?: OnProgress;
  onDownload?: OnDownload;
}

/** A fine-tuned cross-encoder, before its profile's settings are fitted. */
export interface Tuned extends Omit<CrossModel<never>, "settings"> {
  types: string[];
}

interface Fitted {
  settings: unknown;
  /** The share of the development mentions that are right. */
  accuracy: number;
}

/** Fine-tunes here, unless the plan names a folder for the job. Gives nothing while that folder has no result. */
export async function fineTune(
  kb: KnowledgeBase,
  plan: Plan,
  { onProgress, onDownload }: Listeners,
): Promise<Tuned | undefined> {
  const model = chooseStart(plan.model, kb.manifest.language, kb.manifest.encoder);
  const start = await locateStart({ model, layers: plan.layers }, onDownload);
  onProgress?.({ stage: "preparing the fine-tuning" });
  const { job, types } = prepareJob(kb, start, plan);
  const folder = writeJob(job, start, plan.job);
  if (!plan.job && !readResult(folder))
    await runJob(folder, (device, fraction) => onProgress?.({ stage: `fine-tuning on ${device}`, fraction }));
  const device = readResult(folder)?.device;
  if (device === undefined) return undefined;
  const { hash, layers } = start;
  return { start: { model, hash, layers }, path: join(folder, TUNED_FILE), readsSpan: job.readsSpan, device, types };
}

/** What `balanced` and a cross-encoder make of each labelled mention. */
export async function callsOf(
  kb: KnowledgeBase,
  encoder: CrossEncoder,
  examples: Example[],
  listeners: Listeners = {},
): Promise<Answer<Call>[]> {
  const balanced = await learnedMethod(kb, "balanced", listeners);
  async function callsIn({ text, mentions }: Example): Promise<Call[]> {
    const calls: Call[] = [];
    for (const [i, [, ranking]] of (await balanced.rank(text, mentions, undefined, true)).entries())
      calls.push([ranking, await matchesOf(encoder, text, mentions[i], ranking)]);
    return calls;
  }
  return answersOf(examples, callsIn, listeners.onProgress).finally(() => balanced.close());
}

async function centreOf(reader: Reader, training: Example[]): Promise<number[]> {
  const ids = [...new Set(training.flatMap(({ mentions }) => mentions.flatMap(({ entity }) => entity ?? [])))];
  const entities = ids
    .filter((_, i) => i % Math.ceil(ids.length / CENTRED_ENTITIES) === 0)
    .map((id) => reader.kb.entityById(id)!);
  const means: Float32Array[] = [];
  for (const option of [...entities, null]) means.push((await describe(reader, option)).mean);
  return Array.from(meanOf(means), (value) => +value.toFixed(4));
}

async function fit(
  kb: KnowledgeBase,
  plan: Plan,
  encoder: CrossEncoder,
  types: string[],
  listeners: Listeners,
): Promise<Fitted> {
  const { profile, training, dev, seed } = plan;
  if (profile === "accurate") {
    const answers = await callsOf(kb, encoder, dev, listeners);
    const settings = fitCombination(answers);
    return { settings, accuracy: accuracyOf(answers, callRanker(settings)) };
  }
  const shared = { counts: countLabels(kb, training), types, hasNilCandidate: plan.nil !== "threshold" };
  const reader = new Reader(kb, encoder, shared);
  if (profile === "multitask") {
    const answers = await answersOf(dev, ({ text, mentions }) => reader.read(text, mentions), listeners.onProgress);
    const settings: MultitaskSettings = { ...shared, ...fitMultitask(answers, shared.hasNilCandidate) };
    return { settings, accuracy: accuracyOf(answers, multitaskRanker(settings)) };
  }
  const centre = await centreOf(reader, training);
  const answers = await answersOf(
    dev,
    ({ text, mentions }) => readFeatures(reader, centre, text, mentions),
    listeners.onProgress,
  );
  const settings: MffSettings = { ...shared, centre, ...fitMff(answers, seed) };
  return { settings, accuracy: accuracyOf(answers, mffRanker(settings)) };
}

/** Fits a profile's settings to its quantised cross-encoder, on the development documents. */
export async function calibrate(
  kb: KnowledgeBase,
  plan: Plan,
  { types, ...tuned }: Tuned,
  listeners: Listeners,
): Promise<{ model: CrossModel<unknown>; accuracy: number }> {
  const encoder = await openEncoder(tuned, listeners.onDownload);
  const { settings, accuracy } = await fit(kb, plan, encoder, types, listeners).finally(() => encoder.close());
  return { model: { ...tuned, settings }, accuracy };
}

/** The share of some documents' mentions that a profile gets right as the KB stands. */
export async function accuracyUnder(
  kb: KnowledgeBase,
  profile: Profile,
  examples: Example[],
  listeners: Listeners,
): Promise<number> {
  const method = await openMethod(kb, profile, listeners);
  const answers = await answersOf(
    examples,
    ({ text, mentions }) => method.rank(text, mentions, undefined, false),
    listeners.onProgress,
  ).finally(() => method.close());
  return accuracyOf(answers, ([, ranking]) => ranking);
}
