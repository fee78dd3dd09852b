import { decodeHTMLStrict } from "entities";
import { WORD_BREAK } from "./tags.ts";

const MIN_LEAD_LENGTH = 200;
const MAX_LEAD_LENGTH = 600;

const EXTERNAL_LINK = /\[(?:https?:|ftp:)?\/\/[^\s[\]]*(?: ([^[\]\n]*))?\]/g;
const BLOCK_TAG = /<\/?(?:br|p|div|li|td|th|tr)\b[^<>]*>/gi;
const SILENT_MARKUP = new RegExp(`'{2,}|</?[a-zA-Z][^<>]*>|__[A-Z]+__|${WORD_BREAK}`, "g");
const TABLE_START = /^[:\s]*\{\||<table\b/gi;
const TABLE_END = /^\s*\|\}|<\/table>/gi;
const NOT_A_SENTENCE = /^(?:[*#:;|!]|----|\s*$)/;

/** Drops what remains of the markup once brackets are rendered: emphasis, HTML, entities and web addresses. */
export function plainText(markup: string): string {
  if (!/[[<&'_\u2060]/.test(markup)) return markup;
  return decodeHTMLStrict(markup.replace(EXTERNAL_LINK, "$1").replace(BLOCK_TAG, " ").replace(SILENT_MARKUP, ""));
}

/** The lines of running text in the first section that has any. */
function leadLines(markup: string): string[] {
  const lines: string[] = [];
  let tables = 0;
  // Bounded, as V8 stops optimising patterns in a large program, and a match of millions then overflows its stack.
  for (const [line] of markup.matchAll(/^.{1,100000}/gm)) {
    if (line.startsWith("=")) {
      if (lines.length > 0) break;
      tables = 0;
      continue;
    }
    tables += line.match(TABLE_START)?.length ?? 0;
    if (tables === 0 && !NOT_A_SENTENCE.test(line) && /\p{L}/u.test(plainText(line))) lines.push(line);
    tables = Math.max(0, tables - (line.match(TABLE_END)?.length ?? 0));
  }
  return lines;
}

/** Closes the holes that dropped templates leave, as in "Paris ( ; ) is". */
function tidy(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/([(（])[ ,;:，；：、]+/g, "$1")
    .replace(/[ ,;:，；：、]+([)）])/g, "$1")
    .replace(/ ?[(（][)）]/g, "")
    .replace(/ ([,.;])(?= |$)/g, "$1")
    .replace(/([,;，；])(?: ?[,;，；])+/g, "$1")
    .trim();
}

/** The opening sentences of a page, from its text with brackets rendered. */
export function leadDescription(markup: string): string {
  const lines = leadLines(markup);
  // Articles name their subject in bold. A short line before that is a caption or a notice.
  const opening = lines.findIndex((line) => line.includes("'''") || line.length >= MIN_LEAD_LENGTH);
  let lead = "";
  for (const line of lines.slice(Math.max(0, opening))) {
    lead += ` ${plainText(line)}`;
    if (lead.length >= MIN_LEAD_LENGTH) break;
  }
  lead = tidy(lead.slice(0, 4 * MAX_LEAD_LENGTH));
  if (lead.length <= MAX_LEAD_LENGTH) return lead;
  const head = lead.slice(0, MAX_LEAD_LENGTH + 1);
  return (
    /^.{100,}(?:[。！？]|(?<!\b\p{Lu})[.!?](?= ))/u.exec(head)?.[0] ?? `${head.slice(0, -1).replace(/ \S{0,30}$/, "")}…`
  );
}
