import { z } from "zod";
import { checkDocument } from "./documents/check.ts";
import type { Document } from "./documents/document.ts";
import { type DocumentOptions, listFiles, readDocuments } from "./documents/read.ts";
import { DOCUMENT_FORMATS } from "./documents/formats.ts";
import { InputError } from "./errors.ts";
import { tableOptionsSchema } from "./files/columns.ts";
import { validate } from "./files/schema.ts";
import { downloadsAs, type Omission, Omissions } from "./kb/build/report.ts";
import type { Draft } from "./kb/draft.ts";
import { upgraded } from "./kb/edit/apply.ts";
import { KnowledgeBase } from "./kb/knowledge-base.ts";
import type { Manifest } from "./kb/manifest.ts";
import { withTrained, withWeights } from "./kb/weights-file.ts";
import { type CrossProfile, isCross, TRAINED_PROFILES } from "./linking/profiles.ts";
import { changeKb, type ChangeOptions } from "./sources/change.ts";
import type { Example } from "./training/course.ts";
import { checkTuning, type TuningOptions, tuningSchema } from "./training/cross/options.ts";
import { checkTypes } from "./training/gold-types.ts";
import type { Material } from "./training/session.ts";

/** Training holds its examples in memory, and gains little past this. */
const MAX_CHARACTERS = 50_000_000;
const MAX_MENTIONS = 300_000;

/** Files or folders of documents, or the documents themselves. */
export type Documents = string[] | Document[];

export interface TrainOptions extends ChangeOptions, DocumentOptions, TuningOptions {
  /** Labelled documents to check on. The default is a seventh of the others. */
  dev?: Documents;
  /** The user's own documents, without labels. */
  unlabelled?: Documents;
  /**
   * `fast` leaves the encoder out, so that `balanced` then links as `fast` does. `accurate`, `mff` and `multitask`
   * fine-tune a cross-encoder, which needs PyTorch.
   */
  profile?: (typeof TRAINED_PROFILES)[number];
  seed?: number;
  /** Learn nothing, and go back to the package's weights. This drops the fine-tuned models too. */
  reset?: boolean;
}

export interface TrainReport {
  version: string;
  source?: "labels" | "own links" | "unlabelled";
  /** How many it learnt from, and how many it was checked on. */
  mentions?: { training: number; dev: number };
  /** The accuracy on the development documents, NIL included, from 0 to 1. */
  before?: number;
  after?: number;
  /** False if the old weights were better, and were kept. */
  isSaved: boolean;
  /** What a cross-encoder was fine-tuned on. */
  device?: string;
  /** The folder of a job that waits to be run. Nothing is saved until it has been. */
  job?: string;
  omissions: Omission[];
}

/** A version with what was learnt, and the figures for it. */
type Learnt = { manifest: Manifest } & Omit<TrainReport, "version" | "isSaved" | "omissions">;

const documents = z.array(z.unknown());
const optionsSchema = z
  .strictObject({
    ...tableOptionsSchema.shape,
    ...tuningSchema.shape,
    format: z.enum(DOCUMENT_FORMATS),
    dev: documents,
    unlabelled: documents,
    profile: z.enum(TRAINED_PROFILES),
    seed: z.int(),
    reset: z.boolean(),
    neo4j: z.string(),
    force: z.boolean(),
    onProgress: z.unknown(),
  })
  .partial();

async function read(given: Documents | undefined, options: DocumentOptions): Promise<Document[] | undefined> {
  if (!given?.length) return undefined;
  const all = given
    .filter((item) => typeof item !== "string")
    .map((document) => checkTypes(checkDocument(document, "indexes")));
  let [characters, mentions] = [0, 0];
  for await (const entry of readDocuments(listFiles(given.filter((item) => typeof item === "string")), options)) {
    if ("failure" in entry) throw new InputError(entry.failure.error);
    all.push(checkTypes(entry.document, entry.place));
    [characters, mentions] = [
      characters + entry.document.text.length,
      mentions + (entry.document.mentions?.length ?? 0),
    ];
    if (characters > MAX_CHARACTERS || mentions > MAX_MENTIONS)
      throw new InputError(
        `over the limit of ${MAX_CHARACTERS} characters or ${MAX_MENTIONS} mentions; train on a sample`,
        entry.place,
      );
  }
  return all;
}

/** A gold id that the KB lacks may be a slip as well as a NIL, so it is no label. */
function examplesOf(kb: KnowledgeBase, labelled: Document[] | undefined, omissions: Omissions): Example[] | undefined {
  return labelled?.map(({ text, mentions = [] }) => ({
    text,
    mentions: mentions.map((mention) => {
      // A pin would leave nothing to learn.
      if (!mention.entity || kb.has(mention.entity))
        return mention.entity === undefined ? mention : { ...mention, pin: undefined };
      omissions.add("labels whose id the KB lacks", mention.entity);
      return { ...mention, entity: undefined };
    }),
  }));
}

// Both load their code late, so that a program that only links does not wait for it.

async function learnRanker(
  draft: Draft,
  kb: KnowledgeBase,
  material: Material,
  isFast: boolean,
): Promise<Learnt & { before: number }> {
  const { learn } = await import("./training/session.ts");
  const { openDenseReader } = await import("./linking/learned/method.ts");
  const { serialiseWeights } = await import("./linking/learned/weights.ts");
  const { encoder } = kb.manifest;
  const reader =
    encoder === null || isFast ? undefined : await openDenseReader(encoder, downloadsAs(material.onProgress));
  const { weights, source, mentions, before, after } = await learn(kb, { ...material, reader }).finally(() =>
    reader?.close(),
  );
  const manifest = after < before ? kb.manifest : await withWeights(draft, kb.manifest, serialiseWeights(weights));
  return { manifest, source, mentions, before, after };
}

async function learnCrossEncoder(
  draft: Draft,
  kb: KnowledgeBase,
  material: Material,
  options: TuningOptions & { profile: CrossProfile },
): Promise<Learnt> {
  const { divide } = await import("./training/cross/plan.ts");
  const { withFineTuned } = await import("./training/cross/version.ts");
  const { labelled, seed, onProgress } = material;
  const next = await withFineTuned(
    draft,
    kb,
    { ...options, seed, ...divide(kb, options.profile, material) },
    (training, dev) => learnRanker(draft, kb, { ...material, labelled: labelled && training, dev }, false),
    { onProgress, onDownload: downloadsAs(onProgress) },
  );
  if (!next) return { manifest: kb.manifest, job: options.job };
  return { manifest: next.manifest, source: labelled ? "labels" : "own links", ...next.outcome };
}

/**
 * Learns weights for a KB directory or a KB in Neo4j, and makes them part of a new version unless the old ones are better.
 * Without labelled or unlabelled documents, it learns from the wiki's own links.
 *
 * @example
 * const { before, after } = await train(["labelled.jsonl"], "kb");
 */
export async function train(labelled: Documents, kb: string, options: TrainOptions = {}): Promise<TrainReport> {
  validate(z.object({ labelled: documents, kb: z.string(), options: optionsSchema }), { labelled, kb, options });
  checkTuning(options);
  const { profile, seed = 1, reset, onProgress } = options;
  const paths = [labelled, options.dev ?? [], options.unlabelled ?? []]
    .flat()
    .filter((item) => typeof item === "string");
  const reading = { ...options, allFiles: listFiles(paths) };
  const [training, dev, unlabelled] = [
    await read(labelled, reading),
    await read(options.dev, reading),
    await read(options.unlabelled, reading),
  ];
  if (reset && (training ?? dev ?? unlabelled)) throw new InputError("--reset takes no documents");
  const omissions = new Omissions();

  async function learnOn(draft: Draft, opened: KnowledgeBase): Promise<Learnt> {
    const examples = { labelled: examplesOf(opened, training, omissions), dev: examplesOf(opened, dev, omissions) };
    const material = { ...examples, unlabelled: unlabelled?.map(({ text }) => text), seed, onProgress };
    try {
      return await (isCross(profile)
        ? learnCrossEncoder(draft, opened, material, { ...options, profile })
        : learnRanker(draft, opened, material, profile === "fast"));
    } catch (error) {
      const [lacking] = omissions.list();
      if (lacking && error instanceof InputError)
        error.message += `; the KB lacks ${lacking.count} gold ids, such as ${lacking.examples[0]}`;
      throw error;
    }
  }

  let report: Omit<TrainReport, "version" | "omissions"> = { isSaved: true };
  const { manifest } = await changeKb(kb, options, async (draft, previous) => {
    if (reset) return { manifest: await withTrained(draft, previous, new Map()) };
    const current = { directory: draft.directory, manifest: await upgraded(draft, previous, onProgress) };
    const { manifest: next, ...figures } = await KnowledgeBase.using(current, (opened) => learnOn(draft, opened));
    const { job, before = 0, after = 0 } = figures;
    report = { isSaved: !job && after >= before, ...figures };
    return { manifest: report.isSaved ? next : previous };
  });
  return { version: manifest.version, ...report, omissions: omissions.list() };
}
