import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type EncoderId, TypingModel } from "./model.ts";

export const SHIPPED_LANGUAGES = ["en", "zh"] as const;
export type ShippedLanguage = (typeof SHIPPED_LANGUAGES)[number];

const loaded = new Map<ShippedLanguage, TypingModel>();

export const shippedModelPath = (language: ShippedLanguage): string =>
  createRequire(import.meta.url).resolve(`#typing-weights/${language}`);

/** The package's model for English, with FIGER's types, or for Chinese, with CFET's. It is read once. */
export function shippedModelOf(language: ShippedLanguage): TypingModel {
  if (!loaded.has(language))
    loaded.set(language, TypingModel.fromJSON(JSON.parse(readFileSync(shippedModelPath(language), "utf8"))));
  return loaded.get(language)!;
}

/** The package's model that was made for an `Encoder`, or undefined. There is one for each of the two default encoders. */
export function shippedTypingModel(encoder: Pick<EncoderId, "graphKey">): TypingModel | undefined {
  const language = SHIPPED_LANGUAGES.find((each) => shippedModelOf(each).fits(encoder));
  return language && shippedModelOf(language);
}
