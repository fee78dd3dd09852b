import type { Mention } from "../../documents/document.ts";
import type { KbEntity, KnowledgeBase } from "../../kb/knowledge-base.ts";
import { nameOf } from "../../kb/manifest.ts";
import { CandidateFinder } from "../candidates.ts";
import { type NamedSpan, resolveNames } from "../names.ts";
import type { Option } from "./options.ts";

/** How often the training documents link each name to each entity id, or to "" for NIL. Names are hashed. */
export type LabelCounts = Record<string, [id: string, count: number][]>;

const keyOf = ({ folding }: KnowledgeBase, name: string): string => nameOf(folding.key(name));

export function countLabels(kb: KnowledgeBase, documents: { text: string; mentions: Mention[] }[]): LabelCounts {
  const counts = new Map<string, Map<string, number>>();
  for (const { text, mentions } of documents) {
    for (const { start, end, entity } of mentions) {
      if (entity === undefined) continue;
      const key = keyOf(kb, text.slice(start, end));
      const own = counts.get(key) ?? new Map<string, number>();
      counts.set(key, own.set(entity ?? "", (own.get(entity ?? "") ?? 0) + 1));
    }
  }
  return Object.fromEntries(Array.from(counts, ([key, own]) => [key, [...own]]));
}

/** A mention with the entities that it may be. */
export interface Question extends NamedSpan {
  entities: KbEntity[];
}

/** What the papers take from the training set: more candidates for a name, and its popularity. */
export class Popularity {
  readonly #kb: KnowledgeBase;
  readonly #finder: CandidateFinder;
  readonly #counts: LabelCounts;

  constructor(kb: KnowledgeBase, counts: LabelCounts) {
    this.#kb = kb;
    this.#finder = new CandidateFinder(kb);
    this.#counts = counts;
  }

  /** A mention's candidates are the entities with its alias, and those that it was labelled as. */
  questions(text: string, mentions: Mention[]): Question[] {
    return resolveNames(this.#kb, this.#finder, text, mentions).map((span, i) => {
      const { name } = span;
      const labels = name.isPinned || mentions[i].candidates ? [] : this.#labelsOf(name.text);
      const learnt = labels
        .flatMap(([id]) => (id && this.#kb.entityById(id)) || [])
        .filter((entity) => this.#finder.allows(name.text, entity));
      const all = [...name.candidates.map(({ entity }) => entity), ...learnt];
      return { ...span, entities: [...new Map(all.map((entity) => [entity.id, entity])).values()] };
    });
  }

  /** Each count starts at 1. */
  count(name: string, option: Option): number {
    return 1 + (this.#labelsOf(name).find(([id]) => id === (option?.id ?? ""))?.[1] ?? 0);
  }

  #labelsOf(name: string): LabelCounts[string] {
    return this.#counts[keyOf(this.#kb, name)] ?? [];
  }
}
