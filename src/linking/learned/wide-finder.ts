import type { KbEntity, KnowledgeBase } from "../../kb/knowledge-base.ts";
import { compareText } from "../../text/names.ts";
import { type Candidate, CandidateFinder, MAX_CANDIDATES } from "../candidates.ts";
import { type Blindfold, NO_BLINDFOLD } from "./blindfold.ts";
import { Evidence, NO_EVIDENCE, Retrieval, ROUTE_BITS, ROUTES } from "./retrieval.ts";

export const CANDIDATES = 30;
const MAX_CACHED = 20_000;
const FROM_FULL_NAME = 3;
const IS_ALIAS = ROUTE_BITS.alias | ROUTE_BITS.shortened;

/** Its numbers start as fractions: a field that turns from whole to fractional makes the engine compile its readers again. */
export class FoundCandidate implements Candidate {
  readonly entity: KbEntity;
  readonly evidence: Evidence;
  prior = 0.5;
  /** Its popularity and the links to it, without those of an unseen page. */
  readonly popularity: number = 0.5;
  readonly anchors: number = 0.5;
  /** Its prior for the longer name in the document that the text may be short for. */
  readonly fullPrior: number = 0.5;

  constructor(entity: KbEntity, evidence: Evidence, popularity: number, anchors: number, fullPrior = 0) {
    this.entity = entity;
    this.evidence = evidence;
    this.popularity = popularity;
    this.anchors = anchors;
    this.fullPrior = fullPrior;
  }

  /** A copy that has all of the prior. */
  pinned(): FoundCandidate {
    return Object.assign(copyOf(this, this.evidence, this.fullPrior), { prior: 1 });
  }
}

export const hasAlias = ({ evidence }: FoundCandidate): boolean => (evidence.routes & IS_ALIAS) !== 0;

/** Gives candidates their priors, and keeps the best 30. Where more have the very alias, only context can tell them apart. */
function ranked(candidates: FoundCandidate[], limit = CANDIDATES): FoundCandidate[] {
  for (const candidate of candidates) {
    const { evidence, popularity, anchors, fullPrior } = candidate;
    candidate.prior =
      evidence.links +
      evidence.looseLinks / 4 +
      4 * fullPrior +
      evidence.worth * (1 + Math.log1p(popularity + anchors) / 3);
  }
  candidates.sort((a, b) => b.prior - a.prior || compareText(a.entity.id, b.entity.id));
  const isTied = (candidate: FoundCandidate): boolean =>
    hasAlias(candidate) && candidate.prior === candidates[limit - 1].prior;
  const best = candidates.filter((candidate, i) => i < limit || (i < MAX_CANDIDATES && isTied(candidate)));
  const total = best.reduce((sum, { prior }) => sum + prior, 0);
  for (const candidate of best) candidate.prior /= total;
  return best;
}

/** Gives the learned profiles their candidates, which need not have the text as an alias. */
export class WideFinder {
  readonly #kb: KnowledgeBase;
  readonly #retrieval: Retrieval;
  readonly #aliases: CandidateFinder;
  readonly #found = new Map<string, FoundCandidate[]>();

  constructor(kb: KnowledgeBase) {
    this.#kb = kb;
    this.#retrieval = new Retrieval(kb);
    this.#aliases = new CandidateFinder(kb);
  }

  find(text: string, blindfold: Blindfold): FoundCandidate[] {
    let found = blindfold === NO_BLINDFOLD ? this.#found.get(text) : undefined;
    if (found) return found;
    found = [];
    for (const [number, evidence] of this.#retrieval.search(text, blindfold)) {
      const entity = this.#kb.entity(number);
      if (this.#aliases.allows(text, entity)) found.push(candidateOf(entity, evidence, blindfold));
    }
    found = ranked(found);
    if (this.#found.size === MAX_CACHED) this.#found.clear();
    if (blindfold === NO_BLINDFOLD) this.#found.set(text, found);
    return found;
  }

  /** The same candidates without some, whose priors the others share. */
  without(candidates: FoundCandidate[], isOut: (entity: KbEntity) => boolean): FoundCandidate[] {
    return ranked(candidates.filter(({ entity }) => !isOut(entity)).map((candidate) => copyOf(candidate)));
  }

  /** For entities that the user gave. */
  weigh(text: string, entities: KbEntity[], blindfold: Blindfold): FoundCandidate[] {
    const found = this.#retrieval.search(text, blindfold);
    const seen = entities.filter(({ number }) => !blindfold.hidden.has(number));
    return ranked(
      seen.map((entity) => candidateOf(entity, found.get(entity.number) ?? NO_EVIDENCE, blindfold)),
      MAX_CANDIDATES,
    );
  }

  /** A short form's candidates in the light of its full name's. Given ones are only weighed anew. */
  withFullName(text: string, own: FoundCandidate[], full: FoundCandidate[], wereGiven: boolean): FoundCandidate[] {
    const merged = new Map(own.map((candidate) => [candidate.entity.number, copyOf(candidate)]));
    for (const candidate of full.slice(0, FROM_FULL_NAME)) {
      const { entity, prior, evidence } = candidate;
      const known = merged.get(entity.number);
      if (
        (evidence.worth < ROUTES.misspelt && full.length > 1) ||
        (!known && (wereGiven || !this.#aliases.allows(text, entity)))
      )
        continue;
      const joined = Object.assign(new Evidence(), known?.evidence).add("fullName");
      merged.set(entity.number, copyOf(candidate, joined, prior));
    }
    return ranked([...merged.values()], wereGiven ? MAX_CANDIDATES : CANDIDATES);
  }
}

function copyOf(candidate: FoundCandidate, evidence = candidate.evidence, fullPrior = 0): FoundCandidate {
  return new FoundCandidate(candidate.entity, evidence, candidate.popularity, candidate.anchors, fullPrior);
}

export function candidateOf(entity: KbEntity, evidence: Evidence, { linksTo }: Blindfold): FoundCandidate {
  const unseen = linksTo.get(entity.number) ?? 0;
  const popularity = Math.max(0, entity.popularity - Math.sign(unseen));
  return new FoundCandidate(entity, evidence, popularity, Math.max(0, entity.anchors - unseen));
}
