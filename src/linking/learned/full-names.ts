import type { Folding } from "../../text/fold.ts";
import { acronymsOf, bareKey } from "../../text/variants.ts";

const MAX_SHORT_WORDS = 3;

/** The keys under which a text could be short for a name. An acronym's has a mark that no match key does. */
function shortKeys(text: string, key: string): string[] {
  const words = key.split(" ");
  const keys = words.length > 1 ? acronymsOf(text).map((acronym) => `!${acronym}`) : [];
  for (let length = 1; length <= MAX_SHORT_WORDS && length < words.length; length++)
    keys.push(words.slice(0, length).join(" "), words.slice(-length).join(" "));
  return keys;
}

/**
 * For each of a document's mentions, in their order: the place of the longer one that it may be short for, as its start,
 * its end or its acronym. That is the nearest before it, else the first after it.
 */
export function fullNamesOf(texts: string[], folding: Folding): (number | undefined)[] {
  const forms = new Map<string, { own: string[]; short: string[] }>();
  const places = new Map<string, number>();
  for (const [place, text] of texts.entries()) {
    if (forms.has(text)) continue;
    const key = folding.key(text).replace(/(?<=\w\w) s$/, "");
    const own = text === text.toUpperCase() ? [`!${key.replaceAll(" ", "")}`, bareKey(key)] : [bareKey(key)];
    const short = shortKeys(text, key);
    forms.set(text, { own: own.filter((other) => !short.includes(other)), short });
    for (const other of short) if (!places.has(other)) places.set(other, place);
  }
  return texts.map((text, place) => {
    const { own, short } = forms.get(text)!;
    for (const key of short) places.set(key, place);
    return own.map((key) => places.get(key)).find((found) => found !== undefined && texts[found].length > text.length);
  });
}
