// A KB as Neo4j holds it. An item is the unit that a push compares and writes.
import { hash } from "node:crypto";
import { neighbours } from "../graph/link-graph.ts";
import { type KnowledgeBase, type Spelling, spellingOf } from "../kb/knowledge-base.ts";
import type { RareFields } from "../kb/store.ts";
import { withAncestors } from "../kb/types.ts";
import { compareText } from "../text/names.ts";

/** An entity's node, with its types. `key` is its id. */
export interface EntityItem extends RareFields {
  key: string;
  name: string;
  description: string | null;
  popularity: number | null;
  url: string | null;
  types: string[];
}

/** The links out of one entity. */
export interface LinksItem {
  key: string;
  targets: string[];
}

/** An alias's node, with the entities that it names. `key` is its text. */
export interface AliasItem {
  key: string;
  occurrences: number | null;
  senses: [id: string, count: number][];
}

export type Item = EntityItem | LinksItem | AliasItem;

export function hash64(text: string): bigint {
  return BigInt.asIntN(64, BigInt(`0x${hash("sha1", text).slice(0, 16)}`));
}

/**
 * A hash of an item's content, whatever the order of its lists; null for no links. Each node keeps the stamp of what
 * sixhop last wrote, so one that no longer fits shows an edit. Stamps are part of the graph format.
 */
export function stampOf(item: Item): bigint | null {
  if ("targets" in item)
    return item.targets.length > 0 ? hash64(JSON.stringify(["links", item.key, item.targets.toSorted()])) : null;
  if ("senses" in item) {
    return hash64(
      JSON.stringify(["alias", item.key, item.occurrences, item.senses.toSorted(([a], [b]) => compareText(a, b))]),
    );
  }
  const { key, name, description, popularity, url, types, wikidata, forbidden } = item;
  const rare = (wikidata ?? forbidden) ? [wikidata, forbidden?.toSorted()] : [];
  return hash64(JSON.stringify(["entity", key, name, description, popularity, url, types.toSorted(), ...rare]));
}

/** A sum of stamps, which names a whole graph whatever the order it was read in. */
export class Digest {
  #sum: bigint;

  constructor(start = "0") {
    this.#sum = BigInt(`0x${start}`);
  }

  add(stamp: bigint | null): void {
    this.#sum = BigInt.asUintN(64, this.#sum + (stamp ?? 0n));
  }

  toString(): string {
    return this.#sum.toString(16);
  }
}

export function entityItem(kb: KnowledgeBase, number: number): EntityItem {
  const [key, name, description, types, , popularity, url, , rare] = kb.tables.row(number);
  return { key, name, description: description || null, popularity, url, types, ...rare };
}

export function linksItem(
  kb: KnowledgeBase,
  number: number,
  targets = neighbours(kb.graph.forward, number),
): LinksItem {
  return { key: kb.tables.label(number)[0], targets: Array.from(targets, (target) => kb.tables.label(target)[0]) };
}

/** One item for each entity. */
export function* itemsOf<Kind>(kb: KnowledgeBase, itemOf: (kb: KnowledgeBase, number: number) => Kind): Iterable<Kind> {
  for (const number of kb.tables.numbers()) yield itemOf(kb, number);
}

/** The alias node of a spelling. There is none for one that only repeats names, which a pull derives again. */
export function aliasItem(kb: KnowledgeBase, { text, occurrences, senses }: Spelling): AliasItem | undefined {
  const given = senses.filter(({ isShortened }) => !isShortened);
  const labels = given.map(({ entity }) => kb.tables.label(entity));
  if (occurrences === null && given.every(({ count }, i) => count === 0 && labels[i][1] === text)) return undefined;
  return { key: text, occurrences, senses: given.map(({ count }, i) => [labels[i][0], count]) };
}

export function* aliasItems(kb: KnowledgeBase): Iterable<AliasItem> {
  for (const row of kb.tables.allSpellings()) {
    const item = aliasItem(kb, spellingOf(row));
    if (item) yield item;
  }
}

export interface TypeNode {
  path: string;
  name: string;
  /** Its parent, or nothing for a root. */
  parents: string[];
}

/** The tree of some types and their ancestors. */
export function typeTree(types: Iterable<string>): TypeNode[] {
  return withAncestors([...types]).map((path) => ({
    path,
    name: path.slice(path.lastIndexOf("/") + 1),
    parents: withAncestors([path]).slice(-2, -1),
  }));
}
