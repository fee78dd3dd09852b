import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { readPassages, type SampledPage } from "../kb/passages.ts";
import type { Blindfold } from "../linking/learned/blindfold.ts";
import type { Example } from "./course.ts";

/** Otherwise the counts would have seen each answer, and the page would be a shared in-link of all of them. */
function blindfoldOf(kb: KnowledgeBase, { id, links }: SampledPage): Blindfold {
  const blindfold: Blindfold = {
    page: kb.tables.numberOf(id),
    links: new Map(),
    linksTo: new Map(),
    hidden: new Set(),
  };
  for (const [anchor, target] of links) {
    const entity = kb.tables.numberOf(target);
    if (entity === undefined) continue;
    const counts = blindfold.links.get(anchor) ?? new Map<number, number>();
    blindfold.links.set(anchor, counts);
    for (const tally of [counts, blindfold.linksTo]) tally.set(entity, (tally.get(entity) ?? 0) + 1);
  }
  return blindfold;
}

/** The paragraphs that the import kept, page by page. */
export function ownLinks(kb: KnowledgeBase): Example[][] {
  return readPassages(kb.directory, kb.manifest).map((page) => {
    const blindfold = blindfoldOf(kb, page);
    // An update may have deleted a target since.
    return page.paragraphs.map(({ text, mentions }) => ({
      text,
      mentions: mentions.filter(({ entity }) => kb.has(entity)),
      blindfold,
    }));
  });
}

/** A wiki links only what it has. So some of each example's entities are hidden, and their mentions teach NIL. */
export function withSomeHidden(kb: KnowledgeBase, examples: Example[], share: number, random: () => number): Example[] {
  return examples.map((example) => {
    const numbers = example.mentions.flatMap(({ entity }) => (entity ? (kb.tables.numberOf(entity) ?? []) : []));
    const hidden = new Set([...new Set(numbers)].filter(() => random() < share));
    return { ...example, blindfold: { links: new Map(), linksTo: new Map(), ...example.blindfold, hidden } };
  });
}
