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
  // A lone half of a pair is never learnt, as `splitWords` would then take it for the whole pair.
  if (codePoint >= 0xd800 && codePoint <= 0xdbff) return GAP;
  return kinds[codePoint] || (kinds[codePoint] = classify(String.fromCodePoint(codePoint)));
}

function kindAt(text: string, index: number): number {
  return index < text.length ? kindOf(text.codePointAt(index)!) : GAP;
}

/** Splits text into the units that names are matched by. Punctuation and space belong to no word. */
export function splitWords(text: string, from = 0): Words {
  const starts: number[] = [];
  const ends: number[] = [];
  /** The kind of the word that is open. */
  let open = GAP;
  for (let index = from, length = text.length; index < length; index++) {
    let kind = kinds[text.charCodeAt(index)];
    if (kind === open && kind !== SOLO) continue;
    const start = index;
    if (kind === 0) {
      const codePoint = text.codePointAt(index)!;
      kind = kindOf(codePoint);
      if (codePoint > 0xffff) index++;
    }
    if (kind === MARK || (kind === LETTER && open === LETTER)) continue;
    if (open !== GAP) {
      let end = start;
      if (kind === SIGN && open === LETTER) while (kindAt(text, end) === SIGN) end++;
      ends.push(end > start && kindAt(text, end) === LETTER ? start : end);
    }
    open = kind === SIGN ? GAP : kind;
    if (open !== GAP) starts.push(start);
  }
  if (open !== GAP) ends.push(text.length);
  return { text, starts, ends };
}

/** The text from the first word to the last: `"Yahoo!"` gives `Yahoo`. */
export function trimToWords(text: string): string {
  const { starts, ends } = splitWords(text);
  return starts.length > 0 ? text.slice(starts[0], ends.at(-1)) : "";
}
