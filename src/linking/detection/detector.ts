import { LRUCache } from "lru-cache";
import type { Mention } from "../../documents/document.ts";
import type { KnowledgeBase, Spelling } from "../../kb/knowledge-base.ts";
import { chineseBoundaries } from "../../text/chinese.ts";
import { isEverydayWord } from "../../text/english.ts";
import type { FoldedText } from "../../text/fold.ts";
import { HAN } from "../../text/han.ts";
import { byPosition, type Span } from "../../text/offsets.ts";
import type { Words } from "../../text/words.ts";
import { shortForms } from "../short-forms.ts";
import { judge, type Verdict } from "./namelike.ts";
import { capitalsTell, cutsContraction, cutsWord, isFragment, withPunctuation } from "./surroundings.ts";

/** The words that repeat an earlier mention as its surname or acronym, which need not be aliases. */
function shortFormSpans({ text, starts, ends }: Words, mentions: Span[]): Span[] {
  const introduced = new Map<string, number>();
  for (const { start, end } of mentions) {
    const { surname, acronym } = shortForms(text.slice(start, end));
    for (const form of [surname && !isEverydayWord(surname.toLowerCase()) ? surname : undefined, acronym]) {
      if (form) introduced.set(form, Math.min(introduced.get(form) ?? end, end));
    }
  }
  if (introduced.size === 0) return [];
  return starts.flatMap((start, i) =>
    start >= (introduced.get(text.slice(start, ends[i])) ?? Infinity) ? { start, end: ends[i] } : [],
  );
}

/** Finds the KB's aliases in raw text. */
export class MentionDetector {
  readonly #kb: KnowledgeBase;
  readonly #judged = new LRUCache<string, { verdict: Verdict; spellings: Spelling[] }>({
    max: 50_000,
    memoMethod: (text) => this.#judge(text),
  });

  constructor(kb: KnowledgeBase) {
    this.#kb = kb;
  }

  /** The mentions of a text, in order and never overlapping. `kept` are among them. */
  detect(text: string, kept: Mention[]): Mention[] {
    const words = this.#kb.folding.fold(text);
    const taken = new Uint8Array(text.length);
    const claim = ({ start, end }: Span): boolean => {
      const isFree = !taken.subarray(start, end).includes(1);
      if (isFree) taken.fill(1, start, end);
      return isFree;
    };
    for (const { start, end } of kept) taken.fill(1, start, end);
    // Of names that nest or cross, the longest wins.
    const aliases = this.#aliasSpans(words)
      .sort((a, b) => b.end - b.start - (a.end - a.start) || a.start - b.start)
      .filter(claim);
    const found = [...aliases, ...shortFormSpans(words.original, [...kept, ...aliases]).filter(claim)];
    return [...kept, ...found.filter((span) => !isFragment(text, span, taken)).map((span) => ({ ...span }))].sort(
      byPosition,
    );
  }

  #aliasSpans({ original, folded }: FoldedText): Span[] {
    const { text } = original;
    const spans: Span[] = [];
    let boundaries: Uint8Array | undefined;
    this.#kb.phrases.scan(folded, (first, last) => {
      const core = { start: original.starts[first], end: original.ends[last] };
      const written = text.slice(core.start, core.end);
      const { verdict, spellings } = this.#judged.memo(written);
      if (
        verdict === "no" ||
        (verdict === "if capitals tell" && !capitalsTell(text, core)) ||
        cutsContraction(text, core)
      )
        return;
      const isChinese = HAN.test(written) && this.#kb.manifest.language !== "ja";
      if (isChinese && cutsWord((boundaries ??= chineseBoundaries(text)), core, last - first + 1)) return;
      const span = withPunctuation(text, core, spellings);
      if (span) spans.push(span);
    });
    return spans;
  }

  #judge(text: string): { verdict: Verdict; spellings: Spelling[] } {
    const key = this.#kb.folding.key(text);
    const spellings = this.#kb.spellings(key);
    // Editors link "the Netherlands" too, but the name is the rest. "The Beatles" has its article as a capital.
    const hasLooseArticle =
      text.startsWith("the ") &&
      !spellings.some((spelling) => spelling.text.startsWith("The ")) &&
      this.#kb.spellings(key.slice(4)).length > 0;
    return { verdict: spellings.length === 0 || hasLooseArticle ? "no" : judge({ text, key, spellings }), spellings };
  }
}
