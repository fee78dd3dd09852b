// Short texts on many topics, in which only context and links tell a name's senses apart.
import { neighbours } from "../../src/graph/link-graph.ts";
import type { KbEntity, KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import type { Entity } from "../../src/kb/records.ts";
import { isDictionaryWord } from "../../src/text/english.ts";
import { byPosition } from "../../src/text/offsets.ts";
import { headOf } from "../../src/text/variants.ts";
import type { Example } from "../../src/training/course.ts";

export const SENTENCE_END = /(?<=[a-z)]{2}\.) (?=[A-Z])/;
export const SUBJECT = /^(?:It|He|She|They|The [a-z]+)(?= [a-z])/;

/** An entity, with the name that it shares. */
type Homonym = KbEntity & { shared: string };

/** The sets of entities that share a name, each with sentences to spare in its description. */
export function homonymSets(kb: KnowledgeBase, random: () => number): Homonym[][] {
  const byName = new Map<string, number[]>();
  for (const number of kb.tables.numbers()) {
    const [, name, description] = kb.tables.row(number);
    const head = headOf(name);
    const short = /^\p{Lu}\p{Ll}+ (\p{Lu}\p{Ll}+)$/u.exec(head)?.[1];
    const key = short && random() < 0.05 ? short : head;
    if (/^\p{Lu}\D+$/u.test(key) && SENTENCE_END.test(description)) byName.getOrInsert(key, []).push(number);
  }
  const sets = [...byName]
    .filter(([, numbers]) => numbers.length > 1)
    .map(([name, numbers]) => ({ name, numbers, order: random() }));
  return sets
    .sort((a, b) => a.order - b.order)
    .map(({ name, numbers }) =>
      numbers.slice(0, random() < 0.3 ? 1 : 6).map((number) => ({ ...kb.entity(number), shared: name })),
    );
}

/**
 * A small KB of some such sets, whose descriptions are first sentences, and a text for each entity made of what followed.
 * A rarer sense gets its text less often, and some entities are left out, to be NIL.
 */
export function sensesOf(kb: KnowledgeBase, sets: Homonym[][], random: () => number): [Entity[], Example[]] {
  const [hasCounts, hasLinks, hasQualifiers] = [0.5, 0.75, 0.7].map((chance) => random() < chance);
  const entities = new Map<string, Entity>();
  const examples: Example[] = [];
  for (const { id, name, description, number, shared } of sets.flat()) {
    const [first, ...rest] = description.split(SENTENCE_END);
    const [count, isLacking] = [Math.ceil(40 * random() ** 2), random() < 0.07];
    const related = Array.from(neighbours(kb.graph.forward, number), (target) => kb.entity(target));
    // People often say of a thing just what the KB does.
    const restated =
      random() < 0.3
        ? first
            .replace(/^.*? (?=is |was )/, `${shared} `)
            .split(" ")
            .filter((_, i) => i < 3 || random() < 0.6)
            .join(" ")
        : undefined;
    const sentences = rest
      .slice(0, 4)
      .map((sentence) => (sentence.includes(shared) ? sentence : sentence.replace(SUBJECT, () => shared)));
    const text = [restated, ...sentences].find((sentence) => sentence?.includes(shared))?.slice(0, 300) ?? "";
    const mentions = [
      { start: text.indexOf(shared), end: text.indexOf(shared) + shared.length, entity: isLacking ? null : id },
    ];
    const links: string[] = [];
    for (const other of related) {
      const start = text.indexOf(headOf(other.name));
      const end = start + headOf(other.name).length;
      if (start < 0 || mentions.some((mention) => mention.start < end && start < mention.end)) continue;
      mentions.push({ start, end, entity: other.id });
      if (!entities.has(other.id))
        entities.set(other.id, {
          id: other.id,
          name: headOf(other.name),
          description: other.description.split(SENTENCE_END)[0],
        });
      if (hasLinks && random() < 0.7) links.push(other.id);
    }
    const aliases = [{ text: shared, count: hasCounts ? count : 0 }];
    if (!isLacking)
      entities.set(id, { id, name: hasQualifiers ? name : headOf(name), description: first, aliases, links });
    if (text !== "" && (!hasCounts || random() < count / 25))
      examples.push({ text, mentions: mentions.sort(byPosition) });
  }
  for (const { id, links } of entities.values()) {
    for (const target of links ?? []) if (random() < 0.4) (entities.get(target)!.links ??= []).push(id);
  }
  return [[...entities.values()], examples];
}

export const LEGAL_FORM = /,? (?:Inc\.?|Corporation|Company|Ltd\.?|Limited|plc|AG|Group|F\.C\.|FC)$/;

/**
 * A list of names alone, with no aliases, and texts that call each entity by a shorter one. Half are about something
 * else, as a team's texts seldom repeat its descriptions.
 */
export function shortNamesOf(kb: KnowledgeBase, count: number, random: () => number): [Entity[], Example[]] {
  const entities = new Map<string, Entity>();
  const examples: Example[] = [];
  let frame = "";
  while (examples.length < count) {
    const { id, name, description } = kb.entity(Math.floor(random() * kb.manifest.counts.entities));
    const [first, second = ""] = description.split(SENTENCE_END);
    const person = /^(\p{Lu}\p{Ll}+) (\p{Lu}\p{Ll}+)$/u.exec(/\bborn\b/.test(first) ? name : "");
    const personal = person?.[random() < 0.5 ? 1 : 2];
    const isCommonKind = !LEGAL_FORM.test(name);
    const bare = headOf(name).replace(LEGAL_FORM, "");
    const [opening] = bare.split(" ");
    const isCut = !isCommonKind && opening.length > 3 && !isDictionaryWord(opening.toLowerCase());
    const short = personal ?? (isCut ? opening : bare);
    if (short === name || entities.has(short) || !SUBJECT.test(second) || (isCommonKind && random() < 0.9)) continue;
    const text = (random() < 0.5 ? second : frame || second)
      .replace(SUBJECT, () => short)
      .slice(0, short.length + 15 + random() * 120);
    const isLacking = random() < (personal ? 0.2 : 0.1);
    entities.set(short, { id, name, description: random() < 0.7 ? first.slice(0, 20 + random() * 150) : null });
    examples.push({
      text: isLacking && frame ? frame.replace(SUBJECT, () => short) : text,
      mentions: [{ start: 0, end: short.length, entity: isLacking ? null : id }],
    });
    frame = second;
  }
  return [[...entities.values()], examples];
}
