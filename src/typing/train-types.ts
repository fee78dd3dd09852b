import { z } from "zod";
import { HEADS, type Head } from "../../models/typing/heads.ts";
import { InputError } from "../errors.ts";
import { validate } from "../files/schema.ts";
import type { OnProgress } from "../kb/build/report.ts";
import { encoderName, languageOfTexts, openEncoder } from "./encoders.ts";
import type { Labelled } from "./labels.ts";
import { prepareFolder, writeModel } from "./model-folder.ts";
import { encodeMentions } from "./passages.ts";
import { readLabelled } from "./read.ts";
import type { TypingScores } from "./scores.ts";
import { Spill } from "./spill.ts";
import { MAX_TYPES, TypingTrainer } from "./trainer.ts";

const PARTS = ["training", "dev"] as const;
/** How many documents tell the language. */
const LANGUAGE_SAMPLE = 200;

export interface TrainTypesOptions {
  /** Labelled files that choose the best epoch. Without any, the last is kept. */
  dev?: string[];
  head?: Head;
  /** A hub name or a folder. The default goes by the script of the texts. */
  encoder?: string;
  epochs?: number;
  /** The same files and seed give the same model. */
  seed?: number;
  /** Of the files, if not UTF-8. */
  encoding?: string;
  onProgress?: OnProgress;
}

const optionsSchema = z.object({
  dev: z.array(z.string()).default([]),
  head: z.enum(HEADS).optional(),
  encoder: z.string().optional(),
  epochs: z.int().positive().optional(),
  seed: z.int().optional(),
});

export interface TrainTypesReport {
  encoder: string;
  head: Head;
  types: number;
  /** Those without `types` are `unlabelled`, and are left out. */
  mentions: { training: number; dev: number; unlabelled: number };
  /** The epoch that the model is from. */
  epoch: number;
  dev?: TypingScores;
}

type Corpus = Record<(typeof PARTS)[number], Spill<Labelled>>;

/** Reads and checks all the input before any is encoded, so that a bad last line is found at once. */
async function gather(
  files: Record<keyof Corpus, string[]>,
  corpus: Corpus,
  { encoding, onProgress }: TrainTypesOptions,
): Promise<{ mentions: TrainTypesReport["mentions"]; language: string }> {
  const mentions = { training: 0, dev: 0, unlabelled: 0 };
  const types = new Set<string>();
  const sample: string[] = [];
  for (const part of PARTS) {
    for await (const { place, ...document } of readLabelled(files[part], { encoding })) {
      corpus[part].push(document);
      mentions[part] += document.mentions.length;
      mentions.unlabelled += document.unlabelled;
      if (sample.length < LANGUAGE_SAMPLE) sample.push(document.text);
      if (part === "training") for (const type of document.mentions.flatMap((each) => each.types)) types.add(type);
      if (types.size > MAX_TYPES)
        throw new InputError(`over the limit of ${MAX_TYPES} types; merge the rare ones`, place);
      onProgress?.({ stage: "reading" });
    }
    if (mentions[part] === 0 && (part === "training" || files.dev.length > 0))
      throw new InputError(
        `no mention in ${files[part].join(", ") || "the input"} has "types", such as ["/person/artist"]`,
      );
  }
  return { mentions, language: languageOfTexts(sample) };
}

/**
 * Learns types from labelled files, and saves the model in a folder. Memory does not grow with the files.
 *
 * @example
 * const { dev } = await trainTypes(["train.jsonl"], "model", { dev: ["dev.jsonl"] });
 */
export async function trainTypes(
  files: string[],
  folder: string,
  options: TrainTypesOptions = {},
): Promise<TrainTypesReport> {
  const { dev, encoder: choice, ...settings } = validate(optionsSchema, options);
  const { onProgress } = options;
  const corpus: Corpus = { training: new Spill(), dev: new Spill() };
  const opened: { close: () => void | Promise<void> }[] = Object.values(corpus);
  try {
    const { mentions, language } = await gather({ training: files, dev }, corpus, options);
    const name = encoderName(choice, language);
    prepareFolder(folder);
    const encoder = await openEncoder(name, onProgress);
    const trainer = new TypingTrainer({ name, graphKey: encoder.graphKey });
    opened.push(encoder, trainer);
    let done = 0;
    for (const part of PARTS) {
      for (const document of corpus[part]) {
        for await (const [{ types }, mention] of encodeMentions(encoder, document.text, document.mentions)) {
          trainer.add(mention, types, part);
          onProgress?.({ stage: "encoding", fraction: ++done / (mentions.training + mentions.dev) });
        }
      }
    }
    const { model, ...outcome } = await trainer.train({
      ...settings,
      onProgress: (fraction) => onProgress?.({ stage: "training", fraction }),
    });
    writeModel(folder, model);
    return { encoder: name, head: model.toJSON().head, types: model.types.length, mentions, ...outcome };
  } finally {
    for (const each of opened) await each.close();
  }
}
