import { LRUCache } from "lru-cache";
import { MAX_MENTION_LENGTH } from "../../documents/check.ts";
import type { Mention } from "../../documents/document.ts";
import type { KnowledgeBase, SpellingUse } from "../../kb/knowledge-base.ts";
import { UNSPACED_RUN, wordBoundaries } from "../../text/boundaries.ts";
import type { FoldedText } from "../../text/fold.ts";
import { withoutParticles } from "../../text/korean.ts";
import { isChinese } from "../../text/language.ts";
import { byPosition, type Span } from "../../text/offsets.ts";
import { outsideAddresses } from "./addresses.ts";
import { isAmidHan, wholeTitles } from "./chinese-names.ts";
import { judge, type Verdict } from "./namelike.ts";
import { shortFormSpans } from "./repeats.ts";
import { capitalsTell, cutsContraction, cutsWord, isFragment, withPunctuation } from "./surroundings.ts";

interface Judgement {
  verdict: Verdict;
  spellings: SpellingUse[];
}

/** A run of words, `first` to `last`, that folds to a match key. */
export interface AliasHit extends Span, Judgement {
  first: number;
  last: number;
}

/** Finds the KB's aliases in raw text. */
export class MentionDetector {
  readonly #kb: KnowledgeBase;
  readonly #isChinese: boolean;
  readonly #judged = this.#judgements(false);
  readonly #judgedAsBorrowed = this.#judgements(true);

  constructor(kb: KnowledgeBase) {
    this.#kb = kb;
    this.#isChinese = isChinese(kb.manifest.language);
  }

  /** The mentions of a text, in order and never overlapping. `kept` are among them. */
  detect(text: string, kept: Mention[]): Mention[] {
    const words = this.#kb.folding.fold(text);
    const readings =
      this.#kb.manifest.language === "ko" ? [words, this.#kb.folding.fold(withoutParticles(text))] : [words];
    return this.choose(
      words,
      readings.flatMap((reading) => this.hits(reading)),
      kept,
    );
  }

  /** The same, from the text's hits. */
  choose(words: FoldedText, hits: AliasHit[], kept: Mention[]): Mention[] {
    const { text } = words.original;
    const taken = new Uint8Array(text.length);
    const claim = ({ start, end }: Span): boolean => {
      const isFree = !taken.subarray(start, end).includes(1);
      if (isFree) taken.fill(1, start, end);
      return isFree;
    };
    for (const { start, end } of kept) taken.fill(1, start, end);
    // Of names that nest or cross, the longest wins.
    const named = hits
      .filter((hit) => hit.verdict === "yes" || (hit.verdict !== "no" && capitalsTell(text, hit)))
      .map(({ start, end }) => ({ start, end }))
      .sort((a, b) => b.end - b.start - (a.end - a.start) || a.start - b.start);
    const titles = this.#isChinese
      ? wholeTitles(text, named, (title) => this.#judged.memo(title).spellings.length > 0)
      : [];
    const aliases = outsideAddresses(text, [...titles, ...named]).filter(claim);
    const repeats = outsideAddresses(text, shortFormSpans(words.original, [...kept, ...aliases]));
    const found = [...aliases, ...repeats.filter(claim)];
    return [...kept, ...found.filter((span) => !isFragment(text, span, taken)).map((span) => ({ ...span }))].sort(
      byPosition,
    );
  }

  /** Every run of words that is an alias, but for the everyday ones in lower case. */
  hits({ original, folded }: FoldedText): AliasHit[] {
    const { text } = original;
    const hits: AliasHit[] = [];
    let boundaries: Uint8Array | undefined;
    this.#kb.scanKeys(folded, (first, last) => {
      const core = { start: original.starts[first], end: original.ends[last] };
      if (core.end - core.start > MAX_MENTION_LENGTH) return;
      const written = text.slice(core.start, core.end);
      const isUnspaced = written.search(UNSPACED_RUN) >= 0;
      const isBorrowed = this.#isChinese && !isUnspaced && isAmidHan(text, core);
      const { verdict, spellings } = (isBorrowed ? this.#judgedAsBorrowed : this.#judged).memo(written);
      const isLost = verdict === "no" && (spellings.length === 0 || written[0] === written[0].toLowerCase());
      if (isLost || cutsContraction(text, core)) return;
      if (
        isUnspaced &&
        cutsWord((boundaries ??= wordBoundaries(text, this.#kb.manifest.language)), core, last - first + 1)
      )
        return;
      const span = withPunctuation(text, core, spellings);
      if (span) hits.push({ ...span, first, last, verdict, spellings });
    });
    return hits;
  }

  #judgements(isBorrowed: boolean): LRUCache<string, Judgement> {
    return new LRUCache<string, Judgement>({ max: 50_000, memoMethod: (text) => this.#judge(text, isBorrowed) });
  }

  #judge(text: string, isBorrowed: boolean): Judgement {
    const key = this.#kb.folding.key(text);
    const spellings = this.#kb.spellings(key);
    // Editors link "the Netherlands" too, but the name is the rest. "The Beatles" has its article as a capital.
    const hasLooseArticle =
      text.startsWith("the ") &&
      !spellings.some((spelling) => spelling.text.startsWith("The ")) &&
      this.#kb.spellings(key.slice(4)).length > 0;
    return {
      verdict:
        spellings.length === 0 || hasLooseArticle
          ? "no"
          : judge({ text, key, spellings, isBorrowed }, this.#kb.manifest.language),
      // A common name in a large KB has thousands of senses, which the cache must not hold.
      spellings: spellings.map(({ text: written, occurrences, links }) => ({ text: written, occurrences, links })),
    };
  }
}
