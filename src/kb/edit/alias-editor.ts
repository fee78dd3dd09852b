import type { Folding } from "../../text/fold.ts";
import { withoutQualifier } from "../../text/names.ts";
import { isStorable, MAX_KEY_BYTES, ORIGIN, type SpellingRow } from "../store.ts";
import type { Tables } from "../tables.ts";

/** An entity's aliases by their text. `occurrences` is set only to change it. */
export type Aliases = Map<string, { count: number; occurrences?: number | null }>;

type Senses = Map<string, [count: number, origin: number]>;

/** Changes the alias index for one entity at a time, to what an import would have made it. */
export class AliasEditor {
  /** The match keys whose rows have changed. */
  readonly touched = new Set<string>();
  /** In pairs of an alias and an entity. */
  growth = 0;
  readonly #tables: Tables;
  readonly #folding: Folding;

  constructor(tables: Tables, folding: Folding) {
    this.#tables = tables;
    this.#folding = folding;
  }

  fits(text: string): boolean {
    return isStorable(this.#folding.key(text)) && [...text].length <= MAX_KEY_BYTES;
  }

  /** An entity's aliases, without what only repeats its name. */
  read(number: number, name: string): Aliases {
    const given = [...this.#senses(number, name)].filter(
      ([text, [count, origin]]) => origin === ORIGIN.given && (text !== name || count > 0),
    );
    return new Map(given.map(([text, [count]]) => [text, { count }]));
  }

  /** Gives an entity these aliases and this name. An entity that is new has no old name, and one that goes no new one. */
  write(number: number, oldName: string | undefined, name: string | undefined, aliases: Aliases): void {
    const before: Senses = oldName === undefined ? new Map() : this.#senses(number, oldName);
    const own = name === undefined ? [] : [withoutQualifier(name), name];
    const after: Senses = new Map(own.map((text, i) => [text, [0, i === 0 ? ORIGIN.shortened : ORIGIN.given]]));
    for (const [text, { count }] of aliases) after.set(text, [count, ORIGIN.given]);
    for (const text of new Set([...before.keys(), ...after.keys()])) {
      const occurrences = aliases.get(text)?.occurrences;
      // A change of name decides whether an alias has a node in Neo4j.
      const isSame =
        String(before.get(text)) === String(after.get(text)) && (oldName === name || ![oldName, name].includes(text));
      if ((!isSame || typeof occurrences === "number") && this.fits(text))
        this.#set(text, number, after.get(text), occurrences);
    }
    const others = [...after.keys()].filter((text) => !own.includes(text) && this.fits(text));
    const keys = [...new Set(others.map((text) => this.#folding.key(text)))].sort();
    if (String(keys) !== String(this.#tables.keysOf(number).sort())) this.#tables.overlay.set("keys", number, keys);
  }

  #senses(number: number, name: string): Senses {
    const ownKeys = [name, withoutQualifier(name)].map((text) => this.#folding.key(text));
    const senses: Senses = new Map();
    for (const key of new Set([...ownKeys, ...this.#tables.keysOf(number)])) {
      for (const [text, , all] of this.#tables.spellings(key)) {
        const sense = all.find(([entity]) => entity === number);
        if (sense) senses.set(text, [sense[1], sense[2]]);
      }
    }
    return senses;
  }

  #set(text: string, number: number, sense: [number, number] | undefined, occurrences?: number | null): void {
    const key = this.#folding.key(text);
    const rows = this.#tables.spellings(key);
    const [, counted, old] = rows.find(([other]) => other === text) ?? [text, null, []];
    const senses = old.filter(([entity]) => entity !== number);
    if (sense) senses.push([number, ...sense]);
    const given = (list: SpellingRow[2]): number => list.filter(([, , origin]) => origin === ORIGIN.given).length;
    this.growth += given(senses) - given(old);
    const kept = rows.filter(([other]) => other !== text);
    if (senses.length > 0) kept.push([text, occurrences ?? counted, senses]);
    // In the builder's order, as sums over spellings are rounded in it.
    kept.sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
    this.#tables.overlay.set("aliases", key, kept.length > 0 ? kept : undefined);
    this.touched.add(key);
  }
}
