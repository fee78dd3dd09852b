import { LRUCache } from "lru-cache";
import type { KbEntity, KnowledgeBase, Spelling } from "../kb/knowledge-base.ts";
import { compareText } from "../text/names.ts";

const CANDIDATES = 30;
/** With those that tie with the last of them, which only context can tell apart. */
export const MAX_CANDIDATES = 128;

// A prior counts links. Each of these is worth part of one, so it decides only where links are few.
const HAS_ALIAS = 0.3;
const HAS_SHORTENED_NAME = 0.1;
/** The weight of an alias that differs from the mention in case, accents or script. */
const OTHER_SPELLING = 0.3;

export interface Candidate {
  entity: KbEntity;
  /** How likely the entity is for the name, before any context. */
  prior: number;
}

/** Scales weights to priors, and keeps the best. Ties go by id, so that neither input order nor numbering counts. */
export function bestCandidates(weighted: Candidate[]): Candidate[] {
  const best = weighted
    .sort((a, b) => b.prior - a.prior || compareText(a.entity.id, b.entity.id))
    .filter(({ prior }, i, all) => i < MAX_CANDIDATES && prior >= (all.at(CANDIDATES - 1)?.prior ?? 0));
  const total = best.reduce((sum, { prior }) => sum + prior, 0);
  return best.map(({ entity, prior }) => ({ entity, prior: prior / total }));
}

/** The keys to try for a text, in order: its own, without an article or possessive, and a common noun's other number. */
function keysFor(text: string, key: string): Set<string> {
  const bare = key.replace(/^the /, "").replace(/ s$/, "");
  const isCommonNoun = /(^| )[a-z-]{3,}$/.test(text);
  return new Set([key, bare, ...(isCommonNoun ? [bare.replace(/s$/, ""), `${bare}s`] : [])]);
}

/** Gives a name's candidates, from the KB's alias counts and its entities' popularity. */
export class CandidateFinder {
  readonly #kb: KnowledgeBase;
  readonly #found = new LRUCache<string, Candidate[]>({ max: 20_000, memoMethod: (text) => this.#find(text) });

  constructor(kb: KnowledgeBase) {
    this.#kb = kb;
  }

  /** The entities that have the text as an alias. */
  find(text: string): Candidate[] {
    return this.#found.memo(text);
  }

  /** Priors for entities that the user gave. */
  weigh(text: string, entities: KbEntity[]): Candidate[] {
    return this.#weigh(this.#evidence(text), entities);
  }

  /** Whether a text is not forbidden for an entity. */
  allows(text: string, { forbidden }: KbEntity): boolean {
    if (!forbidden) return true;
    const keys = keysFor(text, this.#kb.folding.key(text));
    return !forbidden.some((other) => keys.has(this.#kb.folding.key(other)));
  }

  #find(text: string): Candidate[] {
    const evidence = this.#evidence(text);
    const entities = Array.from(evidence.keys(), (entity) => this.#kb.entity(entity));
    return this.#weigh(
      evidence,
      entities.filter((entity) => this.allows(text, entity)),
    );
  }

  #spellings(text: string): Spelling[] {
    for (const key of keysFor(text, this.#kb.folding.key(text))) {
      const spellings = this.#kb.spellings(key);
      if (spellings.length > 0) return spellings;
    }
    return [];
  }

  /** For each entity that the text names: its links, and a part of a link for having the alias at all. */
  #evidence(text: string): Map<number, number> {
    const evidence = new Map<number, number>();
    for (const spelling of this.#spellings(text)) {
      const weight = spelling.text === text ? 1 : OTHER_SPELLING;
      for (const { entity, count, isShortened } of spelling.senses) {
        evidence.set(
          entity,
          (evidence.get(entity) ?? 0) + weight * (count + (isShortened ? HAS_SHORTENED_NAME : HAS_ALIAS)),
        );
      }
    }
    return evidence;
  }

  #weigh(evidence: Map<number, number>, entities: KbEntity[]): Candidate[] {
    const most = entities.reduce((max, { popularity }) => Math.max(max, popularity), 0);
    return bestCandidates(
      entities.map((entity) => ({
        entity,
        prior: (evidence.get(entity.number) ?? 0) + Math.sqrt((entity.popularity + 1) / (most + 1)),
      })),
    );
  }
}
