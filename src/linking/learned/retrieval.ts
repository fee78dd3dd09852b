import { distance } from "fastest-levenshtein";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { ORIGIN } from "../../kb/store.ts";
import { VariantIndex } from "../../kb/variant-index.ts";
import { placesOf } from "../../text/demonyms.ts";
import { withoutParticles } from "../../text/korean.ts";
import {
  bareKey,
  type Form,
  formHash,
  headOf,
  letterHash,
  lettersHash,
  MIN_MISSPELT_LENGTH,
} from "../../text/variants.ts";
import type { Blindfold } from "./blindfold.ts";

/** The ways from a text to an entity, each with what it is worth before any learning. */
export const ROUTES = {
  alias: 1,
  shortened: 0.8,
  /** An alias once an article, a possessive, a plural or a company's suffix is gone. */
  inflected: 0.6,
  demonym: 0.8,
  head: 0.6,
  lead: 0.4,
  prefix: 0.25,
  suffix: 0.25,
  inner: 0.1,
  ends: 0.3,
  acronym: 0.3,
  misspelt: 0.2,
  /** An alias once the text's first or last word is gone. */
  piece: 0.1,
  /** A name with one of the text's words. */
  word: 0.04,
  fullName: 0.8,
} as const;

export type Route = keyof typeof ROUTES;

export const ROUTE_BITS = Object.fromEntries(Object.keys(ROUTES).map((route, i) => [route, 1 << i])) as Record<
  Route,
  number
>;

/** Why an entity is a candidate. */
export class Evidence {
  /** Of `ROUTE_BITS`. */
  routes = 0;
  /** What the best of them is worth. */
  worth = 0.01;
  /** The links to it from the text in any spelling, from this very spelling, and from an inflected form. */
  links = 0;
  exactLinks = 0;
  looseLinks = 0;
  isSpeltSo = false;
  /** Whether somebody gave it the text as a name, where an anchor is only what somebody once wrote. */
  isListed = false;

  add(route: Route): this {
    this.routes |= ROUTE_BITS[route];
    this.worth = Math.max(this.worth, ROUTES[route]);
    return this;
  }
}

export const NO_EVIDENCE = new Evidence();

/** How many entities each form gives: to any text, and to one that is an alias with some links already. */
const PARTS: [form: Form & Route, limit: number, besideAlias: number][] = [
  ["head", 20, 6],
  ["lead", 4, 1],
  ["prefix", 10, 12],
  ["suffix", 10, 3],
  ["inner", 3, 2],
  ["ends", 3, 1],
];
const LEGAL_FORM = / (?:inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc|gmbh|公 司)$/;
const WELL_LINKED = 3;
const LETTERS = Int32Array.from(" abcdefghijklmnopqrstuvwxyz", (letter) => letterHash(letter.charCodeAt(0)));

/** The hashes that the index has of a key's letters, with one taken away, one added, or both. */
function nearHashes(key: string, variants: VariantIndex): Set<number> {
  const sum = lettersHash(key);
  const hashes = new Set<number>();
  for (let at = -1; at < key.length; at++) {
    if (at >= 0 && (key[at] === " " || key.indexOf(key[at]) < at)) continue;
    const rest = at < 0 ? sum : (sum - letterHash(key.charCodeAt(at))) | 0;
    for (let i = 0; i < LETTERS.length; i++)
      if (variants.mayHave((rest + LETTERS[i]) | 0)) hashes.add((rest + LETTERS[i]) | 0);
  }
  return hashes;
}

/** One text's search of the KB's aliases and variants. */
class Search {
  readonly found = new Map<number, Evidence>();
  readonly #kb: KnowledgeBase;
  readonly #variants: VariantIndex;
  readonly #blindfold: Blindfold;
  readonly #text: string;

  constructor(kb: KnowledgeBase, variants: VariantIndex, blindfold: Blindfold, text: string) {
    this.#kb = kb;
    this.#variants = variants;
    this.#blindfold = blindfold;
    this.#text = text;
  }

  /** Gives whether the key is an alias. */
  aliases(key: string, route: Route): boolean {
    let isAlias = false;
    for (const { 0: text, 2: senses } of this.#kb.tables.spellings(key)) {
      if (route === "demonym" && text[0] === text[0].toLowerCase()) continue;
      const unseen = this.#blindfold.links.get(text);
      for (const { 0: entity, 1: all, 2: origin } of senses) {
        const count = Math.max(0, all - (unseen?.get(entity) ?? 0));
        // An alias that only the unseen page gave is none.
        if (count === 0 && all > 0 && this.#kb.entity(entity).name !== text) continue;
        const evidence = this.#note(entity, route === "alias" && origin === ORIGIN.shortened ? "shortened" : route);
        if (!evidence) continue;
        isAlias = true;
        evidence[route === "alias" ? "links" : "looseLinks"] += count;
        if (route === "alias" && all === 0 && origin === ORIGIN.given) evidence.isListed = true;
        if (text !== this.#text) continue;
        evidence.exactLinks += count;
        evidence.isSpeltSo = true;
      }
    }
    return isAlias;
  }

  variants(form: Form, key: string, limit: number, route: Route): void {
    for (const entity of this.#variants.find(formHash(form, key), limit)) this.#note(entity, route);
  }

  /** "Acme Corp." is as good as the name of "Acme Corporation". */
  sameFirms(bare: string): void {
    for (const [entity, evidence] of this.found) {
      const key = this.#kb.folding.key(headOf(this.#kb.entity(entity).name));
      if (LEGAL_FORM.test(key) && bareKey(key) === bare) evidence.add("alias").isListed = true;
    }
  }

  /** Names that differ from a key by one letter, or by the order of two. */
  misspellings(key: string): void {
    for (const hash of nearHashes(key, this.#variants)) {
      for (const entity of this.#variants.find(hash, 4)) {
        // Most are mere anagrams, whose rows are never needed.
        const edits = distance(key, bareKey(this.#kb.folding.key(headOf(this.#kb.tables.label(entity)[1]))));
        if (edits === 1 || edits === 2) this.#note(entity, "misspelt");
      }
    }
  }

  #note(entity: number, route: Route): Evidence | undefined {
    if (this.#blindfold.hidden.has(entity)) return undefined;
    return this.found.getOrInsertComputed(entity, () => new Evidence()).add(route);
  }
}

/** Finds all that a text may name, by every route but the document's other names. */
export class Retrieval {
  readonly #kb: KnowledgeBase;
  readonly #variants: VariantIndex;

  constructor(kb: KnowledgeBase) {
    this.#kb = kb;
    this.#variants = new VariantIndex(kb);
  }

  search(text: string, blindfold: Blindfold): Map<number, Evidence> {
    const { folding, manifest } = this.#kb;
    const search = new Search(this.#kb, this.#variants, blindfold, text);
    const key = folding.key(text);
    let isAlias = search.aliases(key, "alias");
    // A number names nothing but what has it as its name.
    if (!/\p{L}/u.test(key)) return search.found;

    const stem = manifest.language === "ko" ? folding.key(withoutParticles(text)) : key.replace(/(?<=\w\w) s$/, "");
    const bare = bareKey(stem);
    const otherNumber = bare.endsWith("s")
      ? [bare.slice(0, -1), bare.replace(/ies$/, "y").replace(/es$/, "")]
      : [`${bare}s`];
    const initials = /^\S(?: \S){1,6}$/.test(stem) ? stem.replaceAll(" ", "") : bare;
    for (const other of new Set([stem, bare, initials, ...otherNumber]))
      if (other !== key) isAlias = search.aliases(other, "inflected") || isAlias;
    let links = 0;
    for (const evidence of search.found.values()) links += evidence.links;
    for (const { 0: form, 1: limit, 2: besideAlias } of PARTS)
      search.variants(form, bare, links >= WELL_LINKED ? besideAlias : limit, form);
    if (bare !== stem) search.variants("prefix", stem, 4, "prefix");
    if (/^\S{2,7}$/.test(initials) && /\p{Lu}.*\p{Lu}/u.test(text)) search.variants("acronym", initials, 10, "acronym");

    if (LEGAL_FORM.test(stem)) search.sameFirms(bare);

    const words = bare.split(" ");
    if (manifest.language === "en" && words.length <= 2)
      for (const place of placesOf(bare)) if (place !== bare) search.aliases(place, "demonym");
    if (isAlias) return search.found;
    if (bare.length >= MIN_MISSPELT_LENGTH && bare.length <= 40) search.misspellings(bare);
    if (words.length > 1 && words.length <= 8) {
      for (const piece of [words.slice(1), words.slice(0, -1)]) search.aliases(piece.join(" "), "piece");
      search.variants("prefix", words[0], 2, "word");
      search.variants("suffix", words.at(-1)!, 2, "word");
    }
    return search.found;
  }
}
