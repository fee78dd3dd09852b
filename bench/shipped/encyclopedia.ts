// Prose on every topic, made of a large KB's own descriptions, with the names cut short as people cut them.
import type { Mention } from "../../src/documents/document.ts";
import { neighbours } from "../../src/graph/link-graph.ts";
import type { KbEntity, KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import { prominenceOf } from "../../src/kb/variant-index.ts";
import { isPerson } from "../../src/linking/antecedents.ts";
import { NO_BLINDFOLD } from "../../src/linking/learned/blindfold.ts";
import { ROUTES } from "../../src/linking/learned/retrieval.ts";
import { READ_LENGTH } from "../../src/linking/learned/term-space.ts";
import { hasAlias, WideFinder } from "../../src/linking/learned/wide-finder.ts";
import { shortForms } from "../../src/linking/short-forms.ts";
import { isCalendarWord, isDictionaryWord, TITLES } from "../../src/text/english.ts";
import { acronymsOf, headOf } from "../../src/text/variants.ts";
import type { Example } from "../../src/training/course.ts";
import { capitalRuns, joined, rewritten } from "./rewrites.ts";
import { LEGAL_FORM, SENTENCE_END, SUBJECT } from "./senses.ts";

const TEAM = /\b(?:is|was|are|were) an? [^.]{0,60}\b(?:team|club|franchise)\b/;
const INSTITUTION =
  / (?:University|College|Air ?[Ll]ines|Airways|(?:International )?Airport|Stadium|National Park|Motors?|Records|Pictures|Studios|Systems|Bank|Ocean|Sea|Party|Awards?|Championships?|Tournament|Games)$|^(?:United States|Royal|The|Mount|Lake|University of|Battle of) /;
const MAX_RELATED_PASSAGES = 8;
/** Of the links to an entity: below this it is obscure, and a KB may well lack it. */
const KNOWN = 4;

/** What a name may be cut down to. */
function shortNamesOf(entity: KbEntity): string[] {
  const head = headOf(entity.name);
  const { surnames } = shortForms(head);
  if (isPerson(entity)) return surnames.slice(0, 1);
  const words = head.replace(LEGAL_FORM, "").split(" ");
  const acronyms = acronymsOf(head).map((acronym) => acronym.toUpperCase());
  const names = [
    words.join(" "),
    head.replace(INSTITUTION, ""),
    ...acronyms.filter((acronym) => entity.description.includes(acronym)),
    ...(TEAM.test(entity.description) ? [words.slice(0, -1).join(" "), words.at(-1)!] : []),
  ];
  return names.filter((name) => name !== entity.name && /^\p{Lu}/u.test(name));
}

/** Labels descriptions by their entities' links, and by the names that have only one sense. */
export class Encyclopedia {
  readonly #kb: KnowledgeBase;
  readonly #finder: WideFinder;
  readonly #random: () => number;

  constructor(kb: KnowledgeBase, random: () => number) {
    this.#kb = kb;
    this.#finder = new WideFinder(kb);
    this.#random = random;
  }

  /** The description of an entity with links, which leaves the graph. Some go on with those of what it links to. */
  articles(count: number): Example[] {
    return this.#draw(count, (page) => {
      const related = [...this.#linksOf(page)].map((number) => this.#kb.entity(number));
      if (related.length === 0) return undefined;
      const lead = this.#passageOf(page);
      // The links of any other page would give its answers away.
      const others = related
        .filter((other) => this.#linksOf(other).size === 0 && !lead.text.includes(headOf(other.name)))
        .slice(0, this.#random() < 0.5 ? 0 : 1 + this.#random() * MAX_RELATED_PASSAGES);
      const subjects = [page, ...others];
      const article = joined([lead, ...others.map((other) => this.#passageOf(other))]);
      for (const mention of article.mentions)
        if (subjects.some(({ id }) => id === mention.entity)) mention.entity = undefined;
      const named = [...new Set(article.mentions.flatMap(({ entity }) => entity ?? []))];
      const lacking = named
        .map((id) => this.#kb.entityById(id)!)
        .filter((entity) => this.#random() < (prominenceOf(entity) < KNOWN ? 0.15 : 0.01));
      const blindfold = {
        page: page.number,
        links: new Map(),
        linksTo: new Map(related.map(({ number }) => [number, 1])),
        hidden: new Set([...subjects, ...lacking].map(({ number }) => number)),
      };
      return { ...this.#shortened(article), blindfold };
    });
  }

  /** Sentences about an entity under a short name, from the part of its description that no signal reads. */
  remarks(count: number): Example[] {
    return this.#draw(count, (entity) => {
      const isKnown = prominenceOf(entity) >= KNOWN;
      if (!isKnown && this.#random() > 0.05) return undefined;
      const unread = entity.description.slice(READ_LENGTH - 60).split(SENTENCE_END);
      const sentence = unread.slice(1).find((text) => SUBJECT.test(text));
      const isCommonNoun = entity.description.includes(headOf(entity.name).toLowerCase());
      if (!sentence || isCommonNoun) return undefined;
      const name = this.#pick(shortNamesOf(entity)) ?? headOf(entity.name);
      if (name.includes(" ") && this.#random() < 0.7) return undefined;
      const subject = { text: name, mentions: [{ start: 0, end: name.length, entity: entity.id }] };
      const rest = this.#shortened(this.#labelled(sentence.replace(SUBJECT, "").trim(), entity));
      const hidden = new Set(isKnown || this.#random() < 0.2 ? [] : [entity.number]);
      return { ...joined([subject, rest]), blindfold: { ...NO_BLINDFOLD, hidden } };
    });
  }

  /** Examples made of entities in a random order, until there are enough or none is left. */
  #draw(count: number, exampleOf: (entity: KbEntity) => Example | undefined): Example[] {
    const order = Array.from(this.#kb.tables.numbers(), (number) => [this.#random(), number]);
    const examples: Example[] = [];
    for (const [, number] of order.sort(([a], [b]) => a - b)) {
      const example = exampleOf(this.#kb.entity(number));
      if (example?.mentions.some(({ entity }) => entity) && examples.push(example) === count) break;
    }
    return examples;
  }

  #pick(names: string[]): string | undefined {
    return names.at(this.#random() * names.length);
  }

  #linksOf({ number }: KbEntity): Set<number> {
    return new Set(neighbours(this.#kb.graph.forward, number));
  }

  #passageOf(subject: KbEntity): Example {
    return this.#labelled(subject.description.replace(/^.{0,200}? (?=is |was |are |were )/, "It "), subject);
  }

  #labelled(text: string, subject: KbEntity): Example {
    const links = this.#linksOf(subject);
    const mentions = capitalRuns(text).flatMap(({ start, end, opensSentence }): Mention | [] => {
      const written = text.slice(start, end);
      const [isPhrase, lower] = [written.includes(" "), written.toLowerCase()];
      if (lower.split(" ").some(isCalendarWord) || written.length === 1) return [];
      if (written.split(" ").every((word) => subject.name.includes(word))) return { start, end };
      const close = this.#finder.find(written, NO_BLINDFOLD).filter(({ evidence }) => evidence.worth >= ROUTES.prefix);
      const linked = close.find(({ entity, evidence }) => links.has(entity.number) && evidence.worth >= ROUTES.lead);
      if (linked && linked === close.find(({ entity }) => links.has(entity.number)))
        return { start, end, entity: linked.entity.id };
      if (opensSentence && !isPhrase && isDictionaryWord(lower)) return [];
      const [best, second] = close;
      const isStranger = shortForms(written).surnames.length > 0 && !lower.split(" ").some((word) => TITLES.has(word));
      if (!best) return { start, end, entity: isStranger ? null : undefined };
      const isPlain = (isPhrase && hasAlias(best)) || best.evidence.links >= KNOWN;
      return { start, end, entity: isPlain && best.prior > 4 * (second?.prior ?? 0) ? best.entity.id : undefined };
    });
    return { text, mentions };
  }

  /** The better known an entity, the likelier its short name is to stand alone. After its full name, anybody's does. */
  #shortened(example: Example): Example {
    const seen = new Set<string>();
    return rewritten(example, (written, { entity: id }) => {
      if (id === undefined) return undefined;
      const isRepeat = seen.has(id ?? written);
      seen.add(id ?? written);
      const entity = id === null ? undefined : this.#kb.entityById(id)!;
      const chance = isRepeat ? 0.9 : Math.min(0.7, 0.1 + Math.log1p(entity ? prominenceOf(entity) : 0) / 6);
      const isPersonal = !entity && !written.split(" ").some((word) => isDictionaryWord(word.toLowerCase()));
      const name = this.#pick(entity ? shortNamesOf(entity) : isPersonal ? shortForms(written).surnames : []);
      return name && name.length < written.length && this.#random() < chance ? [name, id] : undefined;
    });
  }
}
