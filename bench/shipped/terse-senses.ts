// Chinese KBs like Baike's lists of senses: many to a name, each told in a few words.
import type { KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import type { Entity } from "../../src/kb/records.ts";
import { withoutQualifier } from "../../src/text/names.ts";
import type { Example } from "../../src/training/course.ts";

const DEFINITION = /[係系是]([^。，；（(]{4,24})[。，；]/;
const MAX_SENSES = 24;

/** What an entity is, and what its description goes on to say. */
export interface Sense {
  name: string;
  kind: string;
  rest: string;
}

/** The senses of a wiki, shuffled. Stubs made from one pattern, such as years, count once. */
export function terseSenses(kb: KnowledgeBase, random: () => number): Sense[] {
  const senses = new Map<string, Sense & { order: number }>();
  for (const number of kb.tables.numbers()) {
    const [, title, description] = kb.tables.row(number);
    const [name, found] = [withoutQualifier(title), DEFINITION.exec(description)];
    if (!found || !/^\p{sc=Han}{2,}$/u.test(name)) continue;
    const [kind, rest] = [found[1], description.slice(found.index + found[0].length)];
    if (rest.length >= 10) senses.set(kind.replace(/\d+/g, ""), { name, kind, rest, order: random() });
  }
  return [...senses.values()].sort((a, b) => a.order - b.order);
}

/** A KB in which runs of senses share a name, and a text about each. Some texts say part of what the KB does. */
export function terseKb(senses: Sense[], random: () => number): [Entity[], Example[]] {
  const [entities, examples]: [Entity[], Example[]] = [[], []];
  let [shared, left] = ["", 0];
  for (const [i, { name, kind, rest }] of senses.entries()) {
    if (left-- <= 0) [shared, left] = [name, 1 + Math.floor(random() * (MAX_SENSES - 1))];
    const entity = random() < 0.04 ? null : String(i);
    if (entity) entities.push({ id: entity, name: shared, description: kind.replaceAll(name, shared) });
    const said = random() < 0.4 ? `${kind.slice(random() * (kind.length - 1)).slice(0, 2 + random() * 6)}，` : "";
    const body = `${said}${rest.slice(0, 15 + random() * 90)}`.replaceAll(name, shared);
    const text = body.includes(shared) ? body : `${shared}${body}`;
    examples.push({
      text,
      mentions: [{ start: text.indexOf(shared), end: text.indexOf(shared) + shared.length, entity }],
    });
  }
  return [entities, examples];
}
