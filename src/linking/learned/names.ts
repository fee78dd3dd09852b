import type { Mention } from "../../documents/document.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { byPosition } from "../../text/offsets.ts";
import { termsOf } from "../../text/terms.ts";
import { bareKey } from "../../text/variants.ts";
import { givenEntities, identityOf, type Name, type NamedSpan, pinnedEntity } from "../names.ts";
import type { Blindfold } from "./blindfold.ts";
import { fullNamesOf } from "./full-names.ts";
import { NO_EVIDENCE } from "./retrieval.ts";
import { rewordedLookup } from "./reworded.ts";
import { candidateOf, type FoundCandidate, type WideFinder } from "./wide-finder.ts";

/** A name as the learned profiles see it. */
export interface WideName extends Name {
  candidates: FoundCandidate[];
  /** The text without a title that was dropped. */
  untitled: string;
  key: string;
  /** The key of the text as the KB would write it, and that without an article or a company's suffix. */
  reworded: string;
  bare: string;
  terms: number[];
  wereGiven: boolean;
  /** The longer name in the document that it may be short for. */
  full?: WideName;
}

/** The name of each mention, in the mentions' order. */
export function resolveWideNames(
  kb: KnowledgeBase,
  finder: WideFinder,
  text: string,
  mentions: Mention[],
  blindfold: Blindfold,
  rewords: boolean | undefined,
): NamedSpan<WideName>[] {
  const ordered = mentions.toSorted(byPosition);
  const texts = ordered.map(({ start, end }) => text.slice(start, end).trim());
  const lookUp = rewords && kb.manifest.language === "en" ? rewordedLookup(finder, texts, blindfold) : undefined;
  const alike = new Map<string, WideName>();
  const own = ordered.map((mention, i) => {
    const identity = identityOf(texts[i], mention);
    if (!alike.has(identity)) alike.set(identity, nameOf(texts[i], mention));
    return alike.get(identity)!;
  });

  function nameOf(written: string, { pin, candidates }: Mention): WideName {
    const key = kb.folding.key(written);
    const [sought, found] = lookUp && pin === undefined && !candidates ? lookUp(written) : [written];
    const reworded = sought === written ? key : kb.folding.key(sought);
    // With every field, so that all names have one shape and the code that reads them stays fast.
    const name: WideName = {
      text: written,
      untitled: written.endsWith(sought) ? sought : written,
      key,
      reworded,
      bare: bareKey(reworded),
      terms: termsOf(sought, kb.folding).hashes,
      wereGiven: candidates !== undefined,
      candidates: [],
      isPinned: false,
      unknownCandidates: undefined,
      full: undefined,
    };
    if (pin !== undefined) {
      name.candidates = [candidateOf(pinnedEntity(kb, written, pin), NO_EVIDENCE, blindfold).pinned()];
      name.isPinned = true;
    } else if (candidates) {
      const { known, unknownCandidates } = givenEntities(kb, candidates);
      name.candidates = finder.weigh(written, known, blindfold);
      name.unknownCandidates = unknownCandidates;
    } else name.candidates = found ?? finder.find(written, blindfold);
    return name;
  }

  const shortForms = new Map<WideName, Map<WideName, WideName>>();
  const untitled = own.map((name) => name.untitled);
  const spans = new Map<Mention, NamedSpan<WideName>>();
  for (const [i, place] of fullNamesOf(untitled, kb.folding).entries()) {
    let name = own[i];
    // "New York" is itself, also beside "New York Times".
    const isWhole = (): boolean =>
      name.key.includes(" ") && name.candidates.some(({ entity }) => entity.name === name.text);
    if (place !== undefined && !name.isPinned && !isWhole()) {
      const [full, byFull] = [own[place], shortForms.get(name) ?? new Map<WideName, WideName>()];
      shortForms.set(name, byFull);
      name = byFull.get(full) ?? {
        ...name,
        full,
        candidates: finder.withFullName(name.text, name.candidates, full.candidates, name.wereGiven),
      };
      byFull.set(full, name);
    }
    spans.set(ordered[i], { start: ordered[i].start, end: ordered[i].end, name });
  }
  return mentions.map((mention) => spans.get(mention)!);
}
