import { chooseEncoder } from "../../models/catalogue.ts";
import type { Encoder } from "../../models/encoder.ts";
import { InputError } from "../errors.ts";
import { downloadsAs, type OnProgress } from "../kb/build/report.ts";
import { guessLanguage } from "../text/language.ts";

/** The language of some texts, by the script of how they begin. */
export const languageOfTexts = (texts: string[]): string =>
  guessLanguage(texts.map((text) => [text.slice(0, 2000), ""]));

/** The hub name or folder that a user's choice or, without one, a language stands for. */
export function encoderName(choice: string | undefined, language = "en"): string {
  const name = chooseEncoder(choice, language);
  if (name === null) throw new InputError("typing needs an encoder: give a hub name or a folder, not none");
  return name;
}

export async function openEncoder(name: string, onProgress?: OnProgress): Promise<Encoder> {
  const { Encoder } = await import("../../models/encoder.ts");
  return Encoder.open(name, { onDownload: downloadsAs(onProgress) });
}
