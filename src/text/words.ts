/** Word boundaries in a string: word `i` is `text.slice(starts[i], ends[i])`. */
export interface Words {
  text: string;
  starts: number[];
  ends: number[];
}

const GAP = 1;
const LETTER = 2;
/** A character of a script without spaces. It is a word alone, so a name may begin or end at any one. */
const SOLO = 3;
/** An accent or invisible character, which belongs to the word before it. */
const MARK = 4;
/** What tells C from C++ and C#. */
const SIGN = 5;

const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const kinds = new Uint8Array(0x110000);

function classify(character: string): number {
  if (/[\p{M}\u00ad\u2060]|\u200c|\u200d/u.test(character)) return MARK;
  if (/[+#＋＃]/.test(character)) return SIGN;
  // U+02BC is a letter to Unicode, and an apostrophe to readers.
  if (!/[\p{L}\p{Nd}\p{Nl}]/u.test(character) || character === "\u02bc") return GAP;
  return UNSPACED.test(character) ? SOLO : LETTER;
}

function kindOf(codePoint: number): number {
  return kinds[codePoint] || (kinds[codePoint] = classify(String.fromCodePoint(codePoint)));
}

function kindAt(text: string, index: number): number {
  return index < text.length ? kindOf(text.codePointAt(index)!) : GAP;
}

/** Splits text into the units that names are matched by. Punctuation and space belong to no word. */
export function splitWords(text: string, from = 0): Words {
  const starts: number[] = [];
  const ends: number[] = [];
  let index = from;
  while (index < text.length) {
    const start = index;
    const codePoint = text.codePointAt(index)!;
    const kind = kindOf(codePoint);
    index += codePoint > 0xffff ? 2 : 1;
    if (kind !== LETTER && kind !== SOLO) continue;
    let nextKind = GAP;
    while (index < text.length) {
      const next = text.codePointAt(index)!;
      nextKind = kindOf(next);
      if (nextKind !== MARK && (nextKind !== LETTER || kind === SOLO)) break;
      index += next > 0xffff ? 2 : 1;
    }
    if (nextKind === SIGN && kind === LETTER) {
      let end = index;
      while (kindAt(text, end) === SIGN) end++;
      if (kindAt(text, end) !== LETTER) index = end;
    }
    starts.push(start);
    ends.push(index);
  }
  return { text, starts, ends };
}

/** The text from the first word to the last: `"Yahoo!"` gives `Yahoo`. */
export function trimToWords(text: string): string {
  const { starts, ends } = splitWords(text);
  return starts.length > 0 ? text.slice(starts[0], ends.at(-1)) : "";
}
