import { rm } from "node:fs/promises";
import { join } from "node:path";
import { chooseStart } from "../../../models/catalogue.ts";
import type { CrossEncoder } from "../../../models/cross/cross-encoder.ts";
import { locateStart } from "../../../models/cross/start.ts";
import { JOB_FILE, readResult, TUNED_FILE, writeJob } from "../../../models/finetune/job.ts";
import { runJob } from "../../../models/finetune/python.ts";
import type { OnDownload } from "../../../models/model-files.ts";
import type { OnProgress } from "../../kb/build/report.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { matchesOf } from "../../linking/cross/close-calls.ts";
import { openMffReader } from "../../linking/cross/mff.ts";
import { type CrossModel, openEncoder } from "../../linking/cross/model.ts";
import { rankerOf } from "../../linking/cross/papers.ts";
import { countLabels } from "../../linking/cross/popularity.ts";
import { openReader } from "../../linking/cross/reader.ts";
import { learnedMethod } from "../../linking/learned/method.ts";
import { openMethod } from "../../linking/open-method.ts";
import type { Profile } from "../../linking/profiles.ts";
import type { Example } from "../course.ts";
import { type Answer, accuracyOf, answersOf, readingsOf } from "./answers.ts";
import { type Call, callRanker, fitCombination, fitMff, fitMultitask } from "./calibration.ts";
import { prepareJob } from "./job.ts";
import type { Plan } from "./plan.ts";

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
  // Its token ids are the user's text, which is not to stay in the cache.
  if (!plan.job) await rm(join(folder, JOB_FILE), { force: true });
  const { hash, layers } = start;
  return {
    start: { model, hash, layers },
    path: join(folder, TUNED_FILE),
    readsSpan: job.readsSpan,
    frozen: job.frozen,
    device,
    types,
  };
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

async function fitAccurate(kb: KnowledgeBase, { dev }: Plan, tuned: Tuned, listeners: Listeners): Promise<Fitted> {
  const encoder = await openEncoder(tuned, listeners.onDownload);
  const answers = await callsOf(kb, encoder, dev, listeners).finally(() => encoder.close());
  const settings = fitCombination(answers);
  return { settings, accuracy: accuracyOf(answers, callRanker(settings)) };
}

async function fitPapers(kb: KnowledgeBase, plan: Plan, tuned: Tuned, listeners: Listeners): Promise<Fitted> {
  const shared = {
    counts: countLabels(kb, plan.training),
    types: tuned.types,
    hasNilCandidate: plan.nil !== "threshold",
  };
  const isMff = plan.profile === "mff";
  const reader = await (isMff ? openMffReader : openReader)(kb, { ...tuned, settings: shared }, listeners.onDownload);
  const answers = await readingsOf(reader, plan.dev, listeners.onProgress).finally(() => reader.close());
  const own = isMff ? fitMff(answers, plan.seed) : fitMultitask(answers, shared.hasNilCandidate);
  return { settings: { ...shared, ...own }, accuracy: accuracyOf(answers, rankerOf(own)) };
}

/** Fits a profile's settings to its quantised cross-encoder, on the development documents. */
export async function calibrate(
  kb: KnowledgeBase,
  plan: Plan,
  tuned: Tuned,
  listeners: Listeners,
): Promise<{ model: CrossModel<unknown>; accuracy: number }> {
  const { settings, accuracy } = await (plan.profile === "accurate" ? fitAccurate : fitPapers)(
    kb,
    plan,
    tuned,
    listeners,
  );
  const { types: _, ...model } = tuned;
  return { model: { ...model, settings }, accuracy };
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
