import { createRequire } from "node:module";

type Convert = (text: string) => string;

interface OpenCC {
  Converter(options: { from: string; to: string }): Convert;
}

export const HAN = /\p{Script=Han}/u;

/** A quick test for Chinese, Japanese or Korean at an index. No Han character comes before U+2E80. */
export const startsAsian = (text: string, index = 0): boolean => text.charCodeAt(index) >= 0x2e80;

const EVERY_HAN = /\p{Script=Han}/gu;
const simplified = new Map<string, string>();
let convert: Convert | undefined;

function simplifyCharacter(character: string): string {
  let result = simplified.get(character);
  if (result === undefined) {
    convert ??= (createRequire(import.meta.url)("opencc-js/t2cn") as OpenCC).Converter({ from: "t", to: "cn" });
    // A few characters simplify twice, as 薴 to 苧 to 苎. All three must meet.
    result = convert(convert(character));
    simplified.set(character, result);
  }
  return result;
}

/** Traditional to Simplified, one code point for one, whatever its neighbours. The UTF-16 length may change. */
export function simplify(text: string): string {
  return text.replace(EVERY_HAN, simplifyCharacter);
}
