import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { ModelError } from "./error.ts";

const ENGLISH = "sentence-transformers/all-MiniLM-L6-v2";
const CHINESE = "google-bert/bert-base-chinese";
const MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
const ENGLISH_CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2";

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** How many of a model's layers to run, where that is not all. The lower ones serve as well here, four times as fast. */
export function layerLimit(model: string): number {
  return model === CHINESE ? 3 : Infinity;
}

/** A model is named as on the hub, or by the absolute path of its folder. */
export function isFolder(model: string): boolean {
  return isAbsolute(model);
}

/** The model that a user's choice or, without one, a language stands for. Null is no model. Nothing is downloaded. */
export function chooseEncoder(choice: string | undefined, language: string): string | null {
  if (choice === undefined) return language === "en" ? ENGLISH : language === "zh" ? CHINESE : MULTILINGUAL;
  if (choice.toLowerCase() === "none") return null;
  if (existsSync(join(choice, "config.json"))) return resolve(choice);
  if (HUB_NAME.test(choice) && !existsSync(choice)) return choice;
  throw new ModelError(
    `expected as encoder "none", a hub name such as ${ENGLISH}, or a folder with config.json; found "${choice}"`,
  );
}

/** The cross-encoder that works without fine-tuning, where a language has one. */
export function readyCrossEncoder(language: string): string | undefined {
  return language === "en" ? ENGLISH_CROSS_ENCODER : undefined;
}

/** The model that fine-tuning starts from: the user's choice, the ready cross-encoder, the KB's encoder or the language's. */
export function chooseStart(choice: string | undefined, language: string, encoder: string | null): string {
  const start = chooseEncoder(choice ?? readyCrossEncoder(language) ?? encoder ?? undefined, language);
  if (start === null) throw new ModelError('fine-tuning needs a model to start from; found "none"');
  return start;
}
