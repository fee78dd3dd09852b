import { z } from "zod";
import { checkDocument } from "./documents/check.ts";
import type { Document } from "./documents/document.ts";
import { type DocumentOptions, listFiles, readDocuments } from "./documents/read.ts";
import { InputError } from "./errors.ts";
import { tableOptionsSchema } from "./files/columns.ts";
import { validate } from "./files/schema.ts";
import { type Omission, Omissions } from "./kb/build/report.ts";
import { upgraded } from "./kb/edit/apply.ts";
import { KnowledgeBase } from "./kb/knowledge-base.ts";
import { withWeights } from "./kb/weights-file.ts";
import { changeKb, type ChangeOptions } from "./sources/change.ts";
import type { Example } from "./training/course.ts";
import type { Outcome } from "./training/session.ts";

/** Training holds its examples in memory, and gains little past this. */
const MAX_CHARACTERS = 50_000_000;
const MAX_MENTIONS = 300_000;

/** Files or folders of documents, or the documents themselves. */
export type Documents = string[] | Document[];

export interface TrainOptions extends ChangeOptions, DocumentOptions {
  /** Labelled documents to check on. The default is a seventh of the others. */
  dev?: Documents;
  /** The user's own documents, without labels. */
  unlabelled?: Documents;
  /** `fast` leaves the encoder out, so that `balanced` then links as `fast` does. */
  profile?: "fast" | "balanced";
  seed?: number;
  /** Learn nothing, and go back to the package's weights. */
  reset?: boolean;
}

export interface TrainReport extends Partial<Omit<Outcome, "weights">> {
  version: string;
  /** False if the old weights were better, and were kept. */
  isSaved: boolean;
  omissions: Omission[];
}

const documents = z.array(z.unknown());
const optionsSchema = z
  .strictObject({
    ...tableOptionsSchema.shape,
    format: z.enum(["jsonl", "csv", "text"]),
    dev: documents,
    unlabelled: documents,
    profile: z.enum(["fast", "balanced"]),
    seed: z.int(),
    reset: z.boolean(),
    neo4j: z.string(),
    force: z.boolean(),
    onProgress: z.unknown(),
  })
  .partial();

async function read(given: Documents | undefined, options: DocumentOptions): Promise<Document[] | undefined> {
  if (!given?.length) return undefined;
  const all = given.filter((item) => typeof item !== "string").map((document) => checkDocument(document, "indexes"));
  let [characters, mentions] = [0, 0];
  for await (const entry of readDocuments(listFiles(given.filter((item) => typeof item === "string")), options)) {
    if ("failure" in entry) throw new InputError(entry.failure.error);
    all.push(entry.document);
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

/**
 * Learns weights for a KB directory or a KB in Neo4j, and makes them part of a new version unless the old ones are better.
 * Without labelled or unlabelled documents, it learns from the wiki's own links.
 *
 * @example
 * const { before, after } = await train(["labelled.jsonl"], "kb");
 */
export async function train(labelled: Documents, kb: string, options: TrainOptions = {}): Promise<TrainReport> {
  validate(z.object({ labelled: documents, kb: z.string(), options: optionsSchema }), { labelled, kb, options });
  const { profile, seed = 1, reset, onProgress } = options;
  const [training, dev, unlabelled] = [
    await read(labelled, options),
    await read(options.dev, options),
    await read(options.unlabelled, options),
  ];
  if (reset && (training ?? dev ?? unlabelled)) throw new InputError("--reset takes no documents");
  // Loaded late, so that a program that only links does not wait for them.
  const { learn } = await import("./training/session.ts");
  const { openDenseReader, readingEncoder } = await import("./linking/learned/method.ts");
  const { serialiseWeights } = await import("./linking/learned/weights.ts");
  const omissions = new Omissions();
  let outcome: Outcome | undefined;

  async function learnOn(opened: KnowledgeBase): Promise<Outcome> {
    const encoder = readingEncoder(opened.manifest);
    const onDownload = (model: string, fraction: number): void =>
      onProgress?.({ stage: `downloading ${model}`, fraction });
    const reader = encoder === null || profile === "fast" ? undefined : await openDenseReader(encoder, onDownload);
    const examples = { labelled: examplesOf(opened, training, omissions), dev: examplesOf(opened, dev, omissions) };
    try {
      return await learn(opened, {
        ...examples,
        unlabelled: unlabelled?.map(({ text }) => text),
        reader,
        seed,
        onProgress,
      });
    } catch (error) {
      const [lacking] = omissions.list();
      if (lacking && error instanceof InputError)
        error.message += `; the KB lacks ${lacking.count} gold ids, such as ${lacking.examples[0]}`;
      throw error;
    } finally {
      await reader?.close();
    }
  }

  const { manifest } = await changeKb(kb, options, async (draft, previous) => {
    if (reset) return { manifest: await withWeights(draft, previous, undefined) };
    const current = await upgraded(draft, previous, onProgress);
    outcome = await KnowledgeBase.using({ directory: draft.directory, manifest: current }, learnOn);
    return {
      manifest:
        outcome.after < outcome.before
          ? previous
          : await withWeights(draft, current, serialiseWeights(outcome.weights)),
    };
  });
  const { source, mentions, before = 0, after = 0 } = outcome ?? {};
  return {
    version: manifest.version,
    isSaved: after >= before,
    ...(outcome && { source, mentions, before, after }),
    omissions: omissions.list(),
  };
}
