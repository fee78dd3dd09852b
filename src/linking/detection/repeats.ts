import { isEverydayWord } from "../../text/english.ts";
import type { Span } from "../../text/offsets.ts";
import type { Words } from "../../text/words.ts";
import { shortForms } from "../short-forms.ts";
import { capitalsTell } from "./surroundings.ts";

/** As in "van der Waals" or "Zeta-Jones". */
const MAX_WORDS = 3;

/** The spans that repeat an earlier mention as its surname or acronym, which need not be aliases. Longer ones come first. */
export function shortFormSpans({ text, starts, ends }: Words, mentions: Span[]): Span[] {
  const introduced = new Map<string, number>();
  for (const { start, end } of mentions) {
    const { surnames, acronym = [] } = shortForms(text.slice(start, end));
    for (const form of [...surnames, ...surnames.map((surname) => surname.toUpperCase())].concat(acronym)) {
      introduced.set(form, Math.min(introduced.get(form) ?? end, end));
    }
  }
  const spans: Span[] = [];
  for (let first = 0; introduced.size > 0 && first < starts.length; first++) {
    for (let last = Math.min(first + MAX_WORDS, starts.length) - 1; last >= first; last--) {
      const span = { start: starts[first], end: ends[last] };
      const form = text.slice(span.start, span.end);
      if (span.start < (introduced.get(form) ?? Infinity)) continue;
      // "Bush" may open a sentence as a surname, but a headline's "WHO" is likelier a word.
      if (form !== form.toUpperCase() || !isEverydayWord(form.toLowerCase()) || capitalsTell(text, span))
        spans.push(span);
    }
  }
  return spans;
}
