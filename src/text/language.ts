// Chinese, and the Sinitic languages that have a Wikipedia in Han script.
const CHINESE = new Set(["zh", "gan", "wuu", "yue", "lzh", "cmn"]);

const SCRIPTS: [language: string, letters: RegExp][] = [
  ["en", /\p{Script=Latin}+/gu],
  ["zh", /\p{Script=Han}/gu],
  ["ja", /[\p{Script=Hiragana}\p{Script=Katakana}]/gu],
  ["ko", /\p{Script=Hangul}/gu],
  ["und", /[^\P{L}\p{Script=Latin}\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]+/gu],
];

/** The language of a tag, without region or script: `zh-Hant` gives `zh`, and `eng` gives `en`. Undefined for none. */
export function languageOfTag(tag: string): string | undefined {
  const code = /^([a-z]{2,3})(?:[-_]|$)/.exec(tag.toLowerCase())?.[1];
  // Every language with two letters is known, so this catches a country's code such as `cn` or `jp`.
  if (!code || (code.length === 2 && !new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(code)))
    return undefined;
  return new Intl.Locale(code).language;
}

export function isChinese(language: string): boolean {
  return CHINESE.has(language);
}

const lettersIn = (texts: string[]): number[] =>
  SCRIPTS.map(([, letters]) => texts.join(" ").match(letters)?.length ?? 0);

/** Guesses a language from the script of some names. `und` stands for a script that names none. */
export function guessLanguage(entities: [name: string, description: string][]): string {
  const [en, zh, ja, ko, und] = lettersIn(entities.map(([name]) => name));
  if (en >= Math.max(zh + ja, ko, und)) return "en";
  if (und > Math.max(zh + ja, ko)) return "und";
  if (ko > zh + ja) return "ko";
  // Japanese names are mostly kanji, so a modest share of kana in them or their descriptions settles it.
  const [, han, kana] = lettersIn(entities.flat());
  return ja * 10 > zh || kana * 10 > han ? "ja" : "zh";
}
