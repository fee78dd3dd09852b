import type { KbEntity } from "../kb/knowledge-base.ts";
import { isEverydayWord } from "../text/english.ts";
import { bestCandidates, type Candidate } from "./candidates.ts";
import { shortForms } from "./short-forms.ts";

/** The part of a short form's prior that goes to its full name's candidates. */
const SHARE = 0.8;

const PERSON_TYPE = /\b(person|people|human)/i;
const BIOGRAPHY =
  /\bborn\b|\d{3,4}\)? ?[–-] ?\d{1,2} \p{L}+ \d{3,4}|\d{3,4} ?[–-] ?\p{L}+ \d{1,2}, \d{3,4}|\(\d{4} ?[–-] ?\d{4}\)|\b(He|She) (is|was)\b/u;

interface FullName {
  text: string;
  candidates: Candidate[];
}

export function isPerson({ types, description }: KbEntity): boolean {
  return types.some((type) => !type.startsWith("/other/"))
    ? types.some((type) => PERSON_TYPE.test(type))
    : BIOGRAPHY.test(description.slice(0, 300));
}

const namesPerson = ({ candidates }: FullName): boolean => candidates.length > 0 && isPerson(candidates[0].entity);

/** The full names of one document so far, by the short forms that may follow them. */
export class Antecedents {
  /** By the surname in capitals. */
  readonly #bySurname = new Map<string, FullName>();
  readonly #byAcronym = new Map<string, FullName>();

  note(name: FullName): void {
    const { surnames, acronym } = shortForms(name.text);
    for (const surname of surnames) this.#bySurname.set(surname.toUpperCase(), name);
    if (acronym && name.candidates.length > 0 && (acronym.length > 2 || !namesPerson(name)))
      this.#byAcronym.set(acronym, name);
  }

  /** The latest full name that a text may be short for. */
  find(text: string): FullName | undefined {
    const bare = text.replace(/['’]s$/, "");
    return bare === bare.toLowerCase()
      ? undefined
      : (this.#bySurname.get(bare.toUpperCase()) ?? this.#byAcronym.get(bare));
  }
}

/** A short form's candidates in the light of its full name. Given candidates are only weighed anew. */
export function withAntecedent({ text, candidates: own }: FullName, full: FullName, wereGiven: boolean): Candidate[] {
  // After "Michael Jordan", "Jordan" is the man. After "Air France" or "Bayern Munich", a place is still the place.
  const isOwnName = own.some(({ entity }) => entity.name.toUpperCase() === text.toUpperCase());
  if (isOwnName && !namesPerson(full)) return own;
  if (full.candidates.length === 0) {
    // The surname of somebody whom the KB lacks is that person, not a namesake. "Radio Moscow" is nobody.
    return wereGiven || isEverydayWord(full.text.split(/\s/, 1)[0].toLowerCase()) ? own : [];
  }
  const blended = new Map(own.map(({ entity, prior }) => [entity.id, { entity, prior: prior * (1 - SHARE) }]));
  for (const { entity, prior } of full.candidates) {
    const known = blended.get(entity.id);
    if (known || !wereGiven) blended.set(entity.id, { entity, prior: (known?.prior ?? 0) + prior * SHARE });
  }
  return bestCandidates([...blended.values()]);
}
