/** Never 0% or 100% by rounding. */
export function percent(ratio: number): string {
  if (ratio > 0 && ratio < 0.005) return "<1%";
  return ratio >= 0.995 && ratio < 1 ? ">99%" : `${Math.round(ratio * 100)}%`;
}

export const signed = (value: number): string => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

/** The language to choose a font by. */
export const languageOf = (text: string): string | undefined =>
  /\p{sc=Han}/u.test(text) && !/[\p{sc=Hiragana}\p{sc=Hangul}]/u.test(text) ? "zh" : undefined;
