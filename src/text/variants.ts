// The other forms by which a text may name an entity, each as a hash. They are part of the KB format.
import type { Folding } from "./fold.ts";
import { HAN } from "./han.ts";
import { withoutQualifier } from "./names.ts";
import { hashOf, mixed } from "./terms.ts";

/**
 * `head`: the name without a comma's qualifier, an article or a company's suffix. `lead`: a name that the description
 * opens with. `ends`: the first and the last word. `letters`: the letters in any order.
 */
const FORMS = ["head", "lead", "prefix", "suffix", "inner", "ends", "acronym", "letters"] as const;

export type Form = (typeof FORMS)[number];

export const MIN_MISSPELT_LENGTH = 5;
const MAX_PART_WORDS = 3;
const MAX_HAN_PART = 4;
const MAX_NAME_WORDS = 12;

const COMPANY_SUFFIX =
  /(?: (?:inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc|l?lp|gmbh|ag|s ?a|n ?v|b ?v|s ?p ?a|ab|asa|oyj?|pty|bhd|group|holdings?|and|[af]? ?[fs] ?c|股 份|有 限|责 任|公 司|集 团|控 股|株 式 会 社))+$/;
const LEAD_END = / (?:is|was|are|were) /;
const NAME_RUN =
  /\p{Lu}[\p{L}\p{N}.'’&-]*(?: (?:(?:of|de|the|for|and|van|von|da|di|del|la) )*\p{Lu}[\p{L}\p{N}.'’&-]*)*/gu;

/** A match key without its article and its company's suffix. */
export function bareKey(key: string): string {
  return key.replace(/^(?:the|[af]? ?[fs] ?c) (?=.)/, "").replace(COMPANY_SUFFIX, "");
}

/** A name before any qualifier, whether in brackets or after a comma. */
export function headOf(name: string): string {
  const core = withoutQualifier(name);
  return core.slice(0, core.indexOf(", ") >>> 0) || core;
}

export const formHash = (form: Form, key: string): number => mixed(FORMS.indexOf(form), hashOf(key));

/** A character's part in `lettersHash`. It is a sum, so the hash of a text with one letter changed takes no time. */
export const letterHash = (unit: number): number => (unit === 0x20 ? 0 : mixed(unit, unit));

export function lettersHash(key: string): number {
  let sum = 0;
  for (let i = 0; i < key.length; i++) sum = (sum + letterHash(key.charCodeAt(i))) | 0;
  return sum;
}

/** The initials of a name's capitalised words, and of all its words. */
export function acronymsOf(name: string): string[] {
  const words = name.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}'’]*/gu) ?? [];
  const capitalised = words.filter((word) => word[0] !== word[0].toLowerCase());
  if (capitalised.length < 2) return [];
  return [capitalised, words].map((some) =>
    some
      .map((word) => word[0])
      .join("")
      .toLowerCase(),
  );
}

/** The names with which a description opens, as in "Sport Boys Association, or simply Boys, is a club". */
function leadNames(description: string): string[] {
  const end = description.slice(0, 250).search(LEAD_END);
  return end < 0 ? [] : (description.slice(0, end).match(NAME_RUN) ?? []).slice(0, 6);
}

export function variantsOf({ name, description }: { name: string; description: string }, folding: Folding): number[] {
  const head = headOf(name.slice(0, 200));
  const key = folding.key(head);
  const bare = bareKey(key);
  const hashes = [formHash("head", bare), ...acronymsOf(head).map((acronym) => formHash("acronym", acronym))];
  if (bare.length >= MIN_MISSPELT_LENGTH) hashes.push(lettersHash(bare));
  for (const lead of leadNames(description)) {
    const other = lead === head ? bare : bareKey(folding.key(lead));
    if (other !== bare) hashes.push(formHash("lead", other));
  }
  const words = key.split(" ", MAX_NAME_WORDS);
  const [fewest, most] = HAN.test(key) ? [2, MAX_HAN_PART] : [1, MAX_PART_WORDS];
  for (let length = fewest; length <= most && length < words.length; length++) {
    for (let first = 0; first + length <= words.length; first++) {
      const form = first === 0 ? "prefix" : first + length === words.length ? "suffix" : "inner";
      if (form !== "inner" || length < most) hashes.push(formHash(form, words.slice(first, first + length).join(" ")));
    }
  }
  if (words.length === 3 || words.length === 4) hashes.push(formHash("ends", `${words[0]} ${words.at(-1)}`));
  return [...new Set(hashes)];
}
