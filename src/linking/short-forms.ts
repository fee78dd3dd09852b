import { isEverydayWord } from "../text/english.ts";

const CAPITALISED = /^\p{Lu}[\p{L}\p{M}'’.-]*$/u;
const PARTICLE = /^(van|von|der|den|de|del|della|di|da|du|la|le|bin|al|el)$/;
const MAX_PERSON_WORDS = 3;

/** What a document may call a name once it has given it in full. */
export interface ShortForms {
  /** The last word of what could be a person's name, and the same with its particle: "Gogh" and "van Gogh". */
  surnames: string[];
  acronym?: string;
}

export function shortForms(name: string): ShortForms {
  const words = name.trim().split(/\s+/);
  const capitalised = words.filter((word) => CAPITALISED.test(word));
  if (capitalised.length < 2) return { surnames: [] };
  const last = words.at(-1)!;
  const particle = words.findIndex((word) => PARTICLE.test(word));
  const isPersonal =
    capitalised.length <= MAX_PERSON_WORDS &&
    last.length > 2 &&
    words.every((word) => CAPITALISED.test(word) || PARTICLE.test(word));
  // Two initials say little, and people's are seldom used: "United Nations" has an acronym, "Paul Martin" none.
  const hasAcronym = capitalised.length > 2 || isEverydayWord(last.toLowerCase());
  return {
    surnames: !isPersonal ? [] : particle > 0 ? [words.slice(particle).join(" "), last] : [last],
    acronym: hasAcronym ? capitalised.map(([initial]) => initial).join("") : undefined,
  };
}
