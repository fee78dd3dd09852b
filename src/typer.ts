import type { Encoder } from "../models/encoder.ts";
import { ModelError } from "../models/error.ts";
import { checkDocument } from "./documents/check.ts";
import type { Document, Mention } from "./documents/document.ts";
import { InputError } from "./errors.ts";
import type { OnProgress } from "./kb/build/report.ts";
import { encoderName, languageOfTexts, openEncoder } from "./typing/encoders.ts";
import { mentionsOf } from "./typing/labels.ts";
import type { TypingModel } from "./typing/model.ts";
import { modelPath, readModel } from "./typing/model-folder.ts";
import { encodeMentions } from "./typing/passages.ts";
import { readLabelled } from "./typing/read.ts";
import { TypingEvaluation, type TypingScores } from "./typing/scores.ts";
import { SHIPPED_LANGUAGES, shippedModelOf } from "./typing/shipped.ts";

export { type TrainTypesOptions, type TrainTypesReport, trainTypes } from "./typing/train-types.ts";
export type { TypingScores };

export interface TyperOptions {
  /** Where the model's encoder is now, if not where it was in training: a hub name or a folder. */
  encoder?: string;
  /** Hears of the encoder's download, and of how far `evaluate` is. */
  onProgress?: OnProgress;
}

export interface TypedMention extends Mention {
  text: string;
  /** Never empty. Each type comes after its ancestors. */
  types: string[];
  /** The probability of each of `types`. */
  typeScores: Record<string, number>;
}

export interface TypedDocument extends Document {
  mentions: TypedMention[];
}

/**
 * Gives fine-grained types to the mentions of a text. It needs no KB.
 *
 * @example
 * const typer = await Typer.open();
 * const { mentions } = await typer.tag({ text: "She flew to Lyon.", mentions: [{ start: 12, end: 16 }] });
 * await typer.close();
 */
export class Typer {
  readonly #own: TypingModel | undefined;
  readonly #source: string;
  readonly #options: TyperOptions;
  readonly #encoders = new Map<TypingModel, Promise<Encoder>>();
  readonly #tagging = new Set<Promise<unknown>>();
  #closing: Promise<void> | undefined;

  private constructor(folder: string | undefined, options: TyperOptions) {
    this.#own = folder === undefined ? undefined : readModel(folder);
    this.#source = folder === undefined ? "the package's typing model" : modelPath(folder);
    this.#options = options;
  }

  /** Opens the model in a folder. Without one, each text gets the package's model for its language. */
  static async open(folder?: string, options: TyperOptions = {}): Promise<Typer> {
    const typer = new Typer(folder, options);
    if (typer.#own) await typer.#encoderFor(typer.#own);
    return typer;
  }

  /** Types a document's mentions, which stay in their order. Other fields pass through. */
  async tag(input: Document): Promise<TypedDocument> {
    if (this.#closing) throw new ModelError("this typer is closed");
    const tagging = this.#tag(checkDocument(input, "indexes"));
    this.#tagging.add(tagging);
    return tagging.finally(() => this.#tagging.delete(tagging));
  }

  /**
   * Scores the model on the mentions of some files that have gold `types`.
   *
   * @example
   * const { strictAccuracy, macroF1, microF1 } = await typer.evaluate(["test.jsonl"]);
   */
  async evaluate(files: string[], { encoding }: { encoding?: string } = {}): Promise<TypingScores> {
    const evaluation = new TypingEvaluation();
    for await (const { text, mentions: gold, place } of readLabelled(files, { encoding })) {
      const { mentions } = await this.tag({ text, mentions: gold.map(({ start, end }) => ({ start, end })) }).catch(
        (error: unknown) => Promise.reject(error instanceof InputError ? new InputError(error.message, place) : error),
      );
      for (const [i, { types }] of mentions.entries()) evaluation.add(gold[i].types, types);
      this.#options.onProgress?.({ stage: `${evaluation.scores().mentions} mentions` });
    }
    const scores = evaluation.scores();
    if (scores.mentions === 0) throw new InputError('no mention has gold "types", such as ["/person/artist"]');
    return scores;
  }

  /** Waits for the documents in hand, and frees the encoder. */
  close(): Promise<void> {
    return (this.#closing ??= Promise.allSettled(this.#tagging).then(async () => {
      // One that failed to open has been reported to whoever asked for it.
      for (const opening of this.#encoders.values()) await (await opening.catch(() => undefined))?.close();
    }));
  }

  async #tag(document: Document): Promise<TypedDocument> {
    const { text } = document;
    const given = mentionsOf(document);
    if (given.length === 0) return { ...document, mentions: [] };
    const model = this.#own ?? shippedFor(text, given);
    const typed = new Map<Mention, TypedMention>();
    for await (const [mention, encoded] of encodeMentions(await this.#encoderFor(model), text, given)) {
      const probabilities = model.probabilities(encoded);
      const types = model.choose(probabilities);
      const scoreOf = (type: string): number => Number(probabilities[model.types.indexOf(type)].toFixed(4));
      const typeScores = Object.fromEntries(types.map((type) => [type, scoreOf(type)]));
      typed.set(mention, { ...mention, text: text.slice(mention.start, mention.end), types, typeScores });
    }
    return { ...document, mentions: given.map((mention) => typed.get(mention)!) };
  }

  #encoderFor(model: TypingModel): Promise<Encoder> {
    if (!this.#encoders.has(model)) this.#encoders.set(model, this.#openEncoder(model));
    return this.#encoders.get(model)!;
  }

  async #openEncoder(model: TypingModel): Promise<Encoder> {
    const { encoder: choice, onProgress } = this.#options;
    const name = choice === undefined ? model.encoder.name : encoderName(choice);
    const encoder = await openEncoder(name, onProgress);
    if (model.fits(encoder)) return encoder;
    throw new ModelError(
      `${this.#source} was made for another encoder: expected ${model.encoder.name} (${model.encoder.graphKey}), ` +
        `found ${name} (${encoder.graphKey}); use that encoder, or train a model for this one`,
    );
  }
}

/** By the text around its first mention, as Chinese borrows long names in Latin letters. */
function shippedFor(text: string, [{ start, end }]: Mention[]): TypingModel {
  const around = text.slice(0, start) + text.slice(end);
  const found = languageOfTexts([/\p{L}/u.test(around) ? around : text]);
  const language = SHIPPED_LANGUAGES.find((each) => each === found);
  if (language) return shippedModelOf(language);
  throw new InputError("the package types only English and Chinese text; train a model for this language");
}
