// A KB as Neo4j holds it. An item is the unit that a push compares and writes.
import { hash } from "node:crypto";
import { neighbours } from "../graph/link-graph.ts";
import type { KnowledgeBase, Spelling } from "../kb/knowledge-base.ts";
import { withAncestors } from "../kb/types.ts";
import { compareText } from "../text/names.ts";

/** An entity's node, with its types. `key` is its id. */
export interface EntityItem {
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
  const { key, name, description, popularity, url, types } = item;
  return hash64(JSON.stringify(["entity", key, name, description, popularity, url, types.toSorted()]));
}

/** A sum of stamps, which names a whole graph whatever the order it was read in. */
export class Digest {
  #sum = 0n;

  add(stamp: bigint | null): void {
    this.#sum = BigInt.asUintN(64, this.#sum + (stamp ?? 0n));
  }

  toString(): string {
    return this.#sum.toString(16);
  }
}

export function entityItem(kb: KnowledgeBase, number: number): EntityItem {
  const [key, name, description, types, , popularity, url] = kb.row(number);
  return { key, name, description: description || null, popularity, url, types };
}

export function linksItem(kb: KnowledgeBase, number: number): LinksItem {
  const targets = Array.from(neighbours(kb.graph.forward, number), (target) => kb.label(target)[0]);
  return { key: kb.label(number)[0], targets };
}

/** One item for each entity. */
export function* itemsOf<Kind>(kb: KnowledgeBase, itemOf: (kb: KnowledgeBase, number: number) => Kind): Iterable<Kind> {
  for (let number = 0; number < kb.manifest.counts.entities; number++) yield itemOf(kb, number);
}

/** The alias node of a spelling. There is none for one that only repeats names, which a pull derives again. */
export function aliasItem(kb: KnowledgeBase, { text, occurrences, senses }: Spelling): AliasItem | undefined {
  const given = senses.filter(({ isShortened }) => !isShortened);
  const labels = given.map(({ entity }) => kb.label(entity));
  if (occurrences === null && given.every(({ count }, i) => count === 0 && labels[i][1] === text)) return undefined;
  return { key: text, occurrences, senses: given.map(({ count }, i) => [labels[i][0], count]) };
}

export function* aliasItems(kb: KnowledgeBase): Iterable<AliasItem> {
  for (const spelling of kb.allSpellings()) {
    const item = aliasItem(kb, spelling);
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
