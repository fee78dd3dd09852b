import { InputError } from "../errors.ts";
import { MAX_BOUND } from "../graph/path-kernel.ts";
import { shortestPath } from "../graph/shortest-path.ts";
import type { KbEntity, KnowledgeBase } from "../kb/knowledge-base.ts";
import { withAncestors } from "../kb/types.ts";
import { prominenceOf } from "../kb/variant-index.ts";
import { compareText } from "../text/names.ts";
import { type Candidate, CandidateFinder } from "./candidates.ts";
import { NO_BLINDFOLD } from "./learned/blindfold.ts";
import { WideFinder } from "./learned/wide-finder.ts";

/** A search reads so many of the names that begin with its text, and so many of their entities. */
const MAX_COMPLETIONS = 1000;
const MAX_TYPE_SAMPLE = 10_000;

export type EntityFields = Omit<KbEntity, "number" | "isPopularityGiven" | "anchors">;

export interface NamedEntity extends EntityFields {
  prior: number;
  /** How often the name is a link to it, and how often the name occurs. */
  count: number;
  occurrences: number | null;
}

export interface Paths {
  from: string;
  to: string;
  forward: string[] | null;
  backward: string[] | null;
}

/** An entity as users see it. */
export function fieldsOf(entity: KbEntity): EntityFields {
  const { number: _number, isPopularityGiven: _given, anchors: _anchors, ...fields } = entity;
  return fields;
}

export const unknownName = (name: string): string => `no entity has the id or alias ${JSON.stringify(name)}`;

/** Answers the questions that people ask of a KB without a document. */
export class EntityDirectory {
  readonly #kb: KnowledgeBase;
  readonly #finder: CandidateFinder;
  #wideFinder: WideFinder | undefined;
  #types: string[] | undefined;

  constructor(kb: KnowledgeBase) {
    this.#kb = kb;
    this.#finder = new CandidateFinder(kb);
  }

  /** The candidates of a name, after the entity that has it as its id. */
  named(name: string): Candidate[] {
    const candidates = this.#finder.find(name.trim());
    const byId = this.#kb.entityById(name);
    const isNew = byId && !candidates.some(({ entity }) => entity.id === name);
    return isNew ? [{ entity: byId, prior: 0 }, ...candidates] : candidates;
  }

  /** The same, with what the KB has counted. */
  lookup(name: string): NamedEntity[] {
    const spellings = this.#kb.spellings(this.#kb.folding.key(name));
    const senses = spellings.flatMap((spelling) => spelling.senses);
    const counts = spellings.flatMap((spelling) => spelling.occurrences ?? []);
    return this.named(name).map(({ entity, prior }) => ({
      ...fieldsOf(entity),
      prior: Number(prior.toFixed(4)),
      count: senses.reduce((sum, sense) => sum + (sense.entity === entity.number ? sense.count : 0), 0),
      occurrences: counts.length > 0 ? counts.reduce((sum, count) => sum + count) : null,
    }));
  }

  /** For a text that is still being typed: what it names, then what it begins, then what it is a part or a misspelling of. */
  search(text: string): KbEntity[] {
    if (!text.trim()) return [];
    const { tables, folding } = this.#kb;
    const numbers = new Set<number>();
    for (const key of tables.keysFrom(folding.key(text), MAX_COMPLETIONS)) {
      for (const [, , senses] of tables.spellings(key)) for (const [number] of senses) numbers.add(number);
      if (numbers.size >= MAX_COMPLETIONS) break;
    }
    const near = (this.#wideFinder ??= new WideFinder(this.#kb)).find(text, NO_BLINDFOLD).map(({ entity }) => entity);
    const begun = [
      ...Array.from(numbers, (number) => this.#kb.entity(number)),
      ...near.filter(({ name }) => folding.key(name).startsWith(folding.key(text))),
    ].sort((a, b) => prominenceOf(b) - prominenceOf(a) || compareText(a.id, b.id));
    const all = [...this.named(text).map(({ entity }) => entity), ...begun, ...near];
    return [...new Map(all.map((entity) => [entity.number, entity])).values()];
  }

  /** The types of the most linked entities, with their ancestors. A KB keeps no list of them all. */
  commonTypes(): string[] {
    if (this.#types) return this.#types;
    const types = new Set<string>();
    let count = 0;
    for (const number of this.#kb.tables.numbers()) {
      for (const type of this.#kb.tables.row(number)[3]) types.add(type);
      if (++count === MAX_TYPE_SAMPLE) break;
    }
    return (this.#types = withAncestors([...types]).sort(compareText));
  }

  /** By id, else the likeliest of a name. */
  find(name: string): KbEntity | undefined {
    return this.#kb.entityById(name) ?? this.named(name)[0]?.entity;
  }

  /** The same, for a name that must be known. */
  get(name: string): KbEntity {
    const entity = this.find(name);
    if (!entity) throw new InputError(unknownName(name));
    return entity;
  }

  /** A shortest path each way, as ids. */
  paths(from: KbEntity, to: KbEntity): Paths {
    const idOf = (node: number): string => this.#kb.entity(node).id;
    const route = (source: KbEntity, target: KbEntity): string[] | null =>
      shortestPath(this.#kb.graph, [source.number, target.number], MAX_BOUND, idOf)?.map(idOf) ?? null;
    return { from: from.id, to: to.id, forward: route(from, to), backward: route(to, from) };
  }
}
