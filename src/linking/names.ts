import type { Mention } from "../documents/document.ts";
import { InputError } from "../errors.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { isEverydayWord } from "../text/english.ts";
import { byPosition, type Span } from "../text/offsets.ts";
import { bestCandidates, type Candidate, type CandidateFinder } from "./candidates.ts";
import { shortForms } from "./short-forms.ts";

// The part of a short form's prior that goes to its full name's candidates. After "Nelson Mandela", "Mandela" is
// the same man; after a name that opens with an everyday word, such as "South Africa", "Africa" seldom is.
const LIKELY_SHARE = 0.8;
const DOUBTFUL_SHARE = 0.3;

/** What a mention may refer to. Mentions that are alike share one, and so share their work. */
export interface Name {
  text: string;
  /** The best first. Their priors sum to 1. */
  candidates: Candidate[];
  isPinned?: boolean;
  unknownCandidates?: string[];
}

export interface NamedSpan extends Span {
  name: Name;
}

/** A full name that a later short form may stand for. */
interface Antecedent {
  name: Name;
  share: number;
}

function blend(own: Candidate[], { name, share }: Antecedent, wereGiven: boolean): Candidate[] {
  // The surname of somebody whom the KB lacks is that person, not a namesake.
  if (name.candidates.length === 0) return share === LIKELY_SHARE && !wereGiven ? [] : own;
  const blended = new Map(own.map(({ entity, prior }) => [entity.id, { entity, prior: prior * (1 - share) }]));
  for (const { entity, prior } of name.candidates) {
    const known = blended.get(entity.id);
    if (known || !wereGiven) blended.set(entity.id, { entity, prior: (known?.prior ?? 0) + prior * share });
  }
  return bestCandidates([...blended.values()]);
}

/** Gives each mention of one document its candidates, in the light of the names before it. */
class NameResolver {
  readonly #kb: KnowledgeBase;
  readonly #finder: CandidateFinder;
  /** By antecedent, then by all else that makes two mentions alike. */
  readonly #names = new Map<Name | undefined, Map<string, Name>>();
  /** By short form, in capitals. */
  readonly #surnames = new Map<string, Antecedent>();
  readonly #acronyms = new Map<string, Antecedent>();

  constructor(kb: KnowledgeBase, finder: CandidateFinder) {
    this.#kb = kb;
    this.#finder = finder;
  }

  resolve(text: string, mention: Mention): Name {
    const { pin, candidates } = mention;
    const antecedent = pin === undefined ? this.#antecedentOf(text) : undefined;
    const alike = this.#names.get(antecedent?.name) ?? new Map<string, Name>();
    this.#names.set(antecedent?.name, alike);
    const identity = JSON.stringify([text, pin, candidates?.toSorted()]);
    let name = alike.get(identity);
    if (!name) {
      name = this.#ownName(text, mention);
      if (antecedent) name.candidates = blend(name.candidates, antecedent, candidates !== undefined);
      alike.set(identity, name);
    }
    this.#remember(name);
    return name;
  }

  #antecedentOf(text: string): Antecedent | undefined {
    const bare = text.replace(/['’]s$/, "");
    return /^\p{Lu}/u.test(bare) ? (this.#surnames.get(bare.toUpperCase()) ?? this.#acronyms.get(bare)) : undefined;
  }

  #ownName(text: string, { pin, candidates }: Mention): Name {
    if (pin !== undefined) {
      const entity = this.#kb.entityById(pin);
      if (!entity) throw new InputError(`"${text}" is pinned to ${JSON.stringify(pin)}, which is no id in the KB`);
      return { text, candidates: [{ entity, prior: 1 }], isPinned: true };
    }
    if (!candidates) return { text, candidates: this.#finder.find(text) };
    const ids = [...new Set(candidates)].sort();
    const entities = ids.map((id) => this.#kb.entityById(id));
    const unknown = ids.filter((_, i) => !entities[i]);
    const known = entities.filter((entity) => entity !== undefined);
    return {
      text,
      candidates: this.#finder.weigh(text, known),
      unknownCandidates: unknown.length > 0 ? unknown : undefined,
    };
  }

  #remember(name: Name): void {
    const { surname, acronym } = shortForms(name.text);
    if (surname) {
      const isDoubtful = isEverydayWord(name.text.split(/\s/, 1)[0].toLowerCase());
      this.#surnames.set(surname.toUpperCase(), { name, share: isDoubtful ? DOUBTFUL_SHARE : LIKELY_SHARE });
    }
    if (acronym && name.candidates.length > 0) this.#acronyms.set(acronym, { name, share: LIKELY_SHARE });
  }
}

/** The name of each mention, in the mentions' order. */
export function resolveNames(
  kb: KnowledgeBase,
  finder: CandidateFinder,
  text: string,
  mentions: Mention[],
): NamedSpan[] {
  const resolver = new NameResolver(kb, finder);
  const spans = new Map<Mention, NamedSpan>();
  for (const mention of mentions.toSorted(byPosition)) {
    const { start, end } = mention;
    spans.set(mention, { start, end, name: resolver.resolve(text.slice(start, end).trim(), mention) });
  }
  return mentions.map((mention) => spans.get(mention)!);
}
