import type { Mention } from "../documents/document.ts";
import { InputError } from "../errors.ts";
import type { KbEntity, KnowledgeBase } from "../kb/knowledge-base.ts";
import { byPosition, type Span } from "../text/offsets.ts";
import { Antecedents, withAntecedent } from "./antecedents.ts";
import type { Candidate, CandidateFinder } from "./candidates.ts";

/** What a mention may refer to. Mentions that are alike share one, and so share their work. */
export interface Name {
  text: string;
  /** The best first. Their priors sum to 1. */
  candidates: Candidate[];
  isPinned?: boolean;
  unknownCandidates?: string[];
}

export interface NamedSpan<Kind extends Name = Name> extends Span {
  name: Kind;
}

/** What mentions must share to be alike. */
export function identityOf(text: string, { pin, candidates }: Mention): string {
  return pin === undefined && !candidates ? `:${text}` : JSON.stringify([text, pin, candidates?.toSorted()]);
}

export function pinnedEntity(kb: KnowledgeBase, text: string, pin: string): KbEntity {
  const entity = kb.entityById(pin);
  if (!entity) throw new InputError(`pin: "${text}" is pinned to ${JSON.stringify(pin)}, which is no id in the KB`);
  return entity;
}

export function givenEntities(
  kb: KnowledgeBase,
  candidates: string[],
): { known: KbEntity[]; unknownCandidates?: string[] } {
  const ids = [...new Set(candidates)].sort();
  const entities = ids.map((id) => kb.entityById(id));
  const unknown = ids.filter((_, i) => !entities[i]);
  return {
    known: entities.filter((entity) => entity !== undefined),
    unknownCandidates: unknown.length > 0 ? unknown : undefined,
  };
}

/** Gives each mention of one document its candidates, in the light of the names before it. */
class NameResolver {
  readonly #kb: KnowledgeBase;
  readonly #finder: CandidateFinder;
  /** By antecedent, then by all else that makes two mentions alike. */
  readonly #names = new Map<object | undefined, Map<string, Name>>();
  readonly #antecedents = new Antecedents();

  constructor(kb: KnowledgeBase, finder: CandidateFinder) {
    this.#kb = kb;
    this.#finder = finder;
  }

  resolve(text: string, mention: Mention): Name {
    const { pin, candidates } = mention;
    const antecedent = pin === undefined ? this.#antecedents.find(text) : undefined;
    const alike = this.#names.getOrInsertComputed(antecedent, () => new Map());
    const identity = identityOf(text, mention);
    let name = alike.get(identity);
    if (!name) {
      name = this.#ownName(text, mention);
      if (antecedent) {
        const allowed = antecedent.candidates.filter(({ entity }) => this.#finder.allows(text, entity));
        if (allowed.length > 0 || antecedent.candidates.length === 0)
          name.candidates = withAntecedent(
            name,
            { text: antecedent.text, candidates: allowed },
            candidates !== undefined,
          );
      }
      alike.set(identity, name);
    }
    this.#antecedents.note(name);
    return name;
  }

  #ownName(text: string, { pin, candidates }: Mention): Name {
    if (pin !== undefined)
      return { text, candidates: [{ entity: pinnedEntity(this.#kb, text, pin), prior: 1 }], isPinned: true };
    if (!candidates) return { text, candidates: this.#finder.find(text) };
    const { known, unknownCandidates } = givenEntities(this.#kb, candidates);
    return { text, candidates: this.#finder.weigh(text, known), unknownCandidates };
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
