import type { Mention } from "../../documents/document.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { isChinese } from "../../text/language.ts";
import { byPosition, type Span } from "../../text/offsets.ts";
import type { Weights } from "../learned/weights.ts";
import { outsideAddresses } from "./addresses.ts";
import { withEvidentNames } from "./chinese-names.ts";
import { MentionDetector } from "./detector.ts";
import { CASE, Page } from "./page.ts";
import { followsHonorific, type Proposal, proposalsOf } from "./proposals.ts";
import { shortFormSpans } from "./repeats.ts";
import { measureSpan, type Setting, SPAN_SIGNALS } from "./span-signals.ts";
import { untangled } from "./untangle.ts";

const THRESHOLD = 0.35;
/** In a KB this small, somebody meant each entity to be found. An encyclopedia has one for nearly every word. */
const MAX_CURATED_ENTITIES = 50_000;

export interface FoundMention extends Mention {
  /** The chance that it is a name, where more than an alias says so. Only such a one is shown when it is NIL. */
  chance?: number;
}

/** Finds names in raw text, also those that the KB lacks. The trees know English; other languages go by the rules. */
export class LearnedDetector {
  readonly #kb: KnowledgeBase;
  readonly #rules: MentionDetector;
  readonly #row = new Float32Array(SPAN_SIGNALS.length);

  constructor(kb: KnowledgeBase, rules = new MentionDetector(kb)) {
    this.#kb = kb;
    this.#rules = rules;
  }

  /** What the trees choose from. */
  settingOf(text: string, { commonWords }: Weights): Setting & { byRules: () => Span[] } {
    const words = this.#kb.folding.fold(text);
    const [page, hits] = [new Page(words), this.#rules.hits(words)];
    const entityCount = this.#kb.manifest.counts.entities;
    return {
      page,
      proposals: proposalsOf(page, hits),
      commonWords,
      entityCount,
      byRules: () => this.#rules.choose(words, hits, []),
    };
  }

  /** The mentions of a text, in order and never overlapping. `kept` are among them. */
  detect(text: string, kept: Mention[], weights: Weights): FoundMention[] {
    const { language } = this.#kb.manifest;
    if (isChinese(language)) return withEvidentNames(text, this.#rules.detect(text, kept), kept);
    if (language !== "en") return this.#rules.detect(text, kept);
    const setting = this.settingOf(text, weights);
    const sure = this.#sureByRules(setting);
    const likely = this.#likely(setting, weights, new Set(sure));
    const taken = new Uint8Array(text.length);
    const claim = ({ start, end }: Span): boolean =>
      !taken.subarray(start, end).includes(1) && Boolean(taken.fill(1, start, end));
    for (const { start, end } of kept) taken.fill(1, start, end);
    const named = new Map(likely.map((mention) => [`${mention.start} ${mention.end}`, mention]));
    const first = sure
      .filter((hit) => hit.last > hit.first)
      .map(({ start, end }) => ({ start, end, chance: named.has(`${start} ${end}`) ? 1 : undefined }));
    const last = sure.map(({ start, end }) => ({ start, end }));
    const found: FoundMention[] = [...kept, ...outsideAddresses(text, [...first, ...likely, ...last]).filter(claim)];
    const introduced = found.filter(({ chance }) => chance);
    const repeats = outsideAddresses(text, shortFormSpans(setting.page.words.original, introduced)).filter(claim);
    return [...found, ...repeats.map((span) => ({ ...span, chance: THRESHOLD }))].sort(byPosition);
  }

  /** The likeliest first. */
  #likely(setting: Setting, { detector }: Weights, sure: Set<Proposal>): FoundMention[] {
    const { page, proposals } = setting;
    const scored: [Proposal, number][] = [];
    const counts = new Map<string, number>();
    for (const proposal of proposals.values()) {
      const chance = 1 / (1 + Math.exp(-detector.score(measureSpan(proposal, setting, this.#row), 0)));
      if (chance >= THRESHOLD || followsHonorific(proposal, page)) scored.push([proposal, chance]);
    }
    for (const [{ first, last }] of scored)
      if (last > first) counts.set(page.keys[last], (counts.get(page.keys[last]) ?? 0) + 1);
    const surnames = new Set([...counts.keys()].filter((word) => counts.get(word)! > 1));
    const known = { surnames, isSure: (proposal: Proposal) => sure.has(proposal) };
    return scored
      .flatMap(([run, chance]) =>
        untangled(run, page, proposals, known).map(({ start, end }) => ({ start, end, chance })),
      )
      .sort((a, b) => b.chance - a.chance || byPosition(a, b));
  }

  /** Aliases that news would not teach: those without capitals, and any that somebody put into a small KB on purpose. */
  #sureByRules({ page, proposals, entityCount, byRules }: ReturnType<LearnedDetector["settingOf"]>): Proposal[] {
    const isCurated = entityCount <= MAX_CURATED_ENTITIES;
    const isCaseless = ({ first, last }: Proposal): boolean =>
      page.cases.slice(first, last + 1).every((written) => written === CASE.none);
    const hits = [...proposals.values()].filter((proposal) => proposal.hit && (isCurated || isCaseless(proposal)));
    if (hits.length === 0) return [];
    const byStart = new Map(byRules().map(({ start, end }) => [start, end]));
    return hits.filter(({ start, end, first, last }) => {
      const [capitals, lower] = page.capitalsAround(first, last);
      const isInHeadline = first === last && page.hasCapital(first) && capitals > lower && page.commonness[first] > 0;
      return byStart.get(start) === end && !isInHeadline;
    });
  }
}
