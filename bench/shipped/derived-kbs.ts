// KBs like those of users, cut from a public one.
import { neighbours } from "../../src/graph/link-graph.ts";
import type { KbEntity, KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import type { Alias, Entity } from "../../src/kb/records.ts";
import { NO_BLINDFOLD } from "../../src/linking/learned/blindfold.ts";
import { WideFinder } from "../../src/linking/learned/wide-finder.ts";
import { withoutQualifier } from "../../src/text/names.ts";
import type { Example } from "../../src/training/course.ts";

const linksOf = (kb: KnowledgeBase, number: number): string[] =>
  Array.from(neighbours(kb.graph.forward, number), (target) => kb.tables.label(target)[0]);

/** Names and links alone, as a company's graph would be. */
export function* strippedEntities(kb: KnowledgeBase): Iterable<Entity> {
  for (const number of kb.tables.numbers()) {
    const [id, name] = kb.tables.label(number);
    yield { id, name, links: linksOf(kb, number) };
  }
}

/**
 * A team's list: most of what some documents name, under the names that they use, and some namesakes. Chance decides
 * whether it has counts, links and descriptions, and whether names keep their qualifiers.
 */
export function teamEntities(kb: KnowledgeBase, examples: Example[], random: () => number): Entity[] {
  const [hasCounts, hasLinks, hasDescriptions, hasQualifiers] = [0.25, 0.6, 0.85, 0.5].map(
    (chance) => random() < chance,
  );
  const finder = new WideFinder(kb);
  const members = new Map<string, { entity: KbEntity; aliases: Alias[] }>();
  const add = (entity: KbEntity, alias?: Alias): void => {
    members.set(entity.id, {
      entity,
      aliases: [...(members.get(entity.id)?.aliases ?? []), ...(alias ? [alias] : [])],
    });
  };
  const labels = new Map(
    examples.flatMap(({ text, mentions }) =>
      mentions.map(({ start, end, entity }) => [text.slice(start, end), entity] as const),
    ),
  );
  const lacking = new Set([...new Set(labels.values())].filter(() => random() < 0.12));
  for (const [text, id] of labels) {
    const found = finder.find(text, NO_BLINDFOLD);
    const gold = id && !lacking.has(id) ? kb.entityById(id) : undefined;
    const isListed = gold !== undefined && random() < 0.6;
    const aliasOf = (entity: KbEntity): Alias | undefined =>
      isListed
        ? { text, count: hasCounts ? found.find((other) => other.entity.id === entity.id)?.evidence.links : 0 }
        : undefined;
    if (gold) add(gold, aliasOf(gold));
    for (const { entity } of found.slice(0, 6)) {
      if (entity.id !== id && !lacking.has(entity.id) && random() < (gold ? 0.3 : 0.08)) add(entity, aliasOf(entity));
    }
  }
  return Array.from(members.values(), ({ entity: { id, name, description, number }, aliases }) => ({
    id,
    name: hasQualifiers ? name : withoutQualifier(name),
    description: hasDescriptions ? description.slice(0, 80 + random() * 300) : null,
    aliases,
    links: hasLinks ? linksOf(kb, number) : [],
  }));
}

/**
 * A KB in which each name of some examples has several senses, as in Baike. All but one are other entities under that
 * name, so that only the descriptions can tell them apart.
 */
export function homonymEntities(kb: KnowledgeBase, examples: Example[], random: () => number): [Entity[], Example[]] {
  const labels = examples.flatMap(({ mentions }) =>
    mentions.flatMap(({ entity }) => kb.entityById(entity ?? "") ?? []),
  );
  const described = [...new Map(labels.map((entity) => [entity.id, entity])).values()].filter(
    ({ description }) => description.length > 15,
  );
  const entities = new Map<string, Entity>();
  const relabelled = examples.flatMap(({ text, mentions }) => {
    const mention = mentions[Math.floor(random() * mentions.length)];
    const [name, gold] = [text.slice(mention?.start, mention?.end), described.find(({ id }) => id === mention?.entity)];
    if (!gold || entities.has(`${name} ${gold.id}`)) return [];
    const others = Array.from(
      { length: 1 + Math.floor(random() ** 2 * 10) },
      () => described[Math.floor(random() * described.length)],
    );
    for (const sense of [gold, ...others]) {
      const description = sense.description
        .replaceAll(withoutQualifier(sense.name), name)
        .slice(0, 30 + random() * 150);
      entities.set(`${name} ${sense.id}`, { id: `${name} ${sense.id}`, name, description });
    }
    return { text, mentions: [{ start: mention.start, end: mention.end, entity: `${name} ${gold.id}` }] };
  });
  return [[...entities.values()], relabelled];
}
