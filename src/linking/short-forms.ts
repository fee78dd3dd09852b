const CAPITALISED = /^\p{Lu}[\p{L}\p{M}'’.-]*$/u;
const MAX_PERSON_WORDS = 3;

/** What a document may call a name once it has given it in full. */
export interface ShortForms {
  surname?: string;
  acronym?: string;
}

export function shortForms(name: string): ShortForms {
  const words = name.trim().split(/\s+/);
  const capitalised = words.filter((word) => CAPITALISED.test(word));
  if (capitalised.length < 2) return {};
  const last = words.at(-1)!;
  const isPersonal = words.length <= MAX_PERSON_WORDS && capitalised[0] === words[0] && capitalised.at(-1) === last;
  return {
    surname: isPersonal && last.length > 2 ? last : undefined,
    acronym: capitalised.length > 2 ? capitalised.map(([initial]) => initial).join("") : undefined,
  };
}
