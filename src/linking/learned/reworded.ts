import type { KbEntity } from "../../kb/knowledge-base.ts";
import { isEverydayWord } from "../../text/english.ts";
import { afterTitle, placeInRegion, rewordingsOf } from "../../text/rewordings.ts";
import { isPerson } from "../antecedents.ts";
import type { Blindfold } from "./blindfold.ts";
import { ROUTES } from "./retrieval.ts";
import { READ_LENGTH } from "./term-space.ts";
import { type FoundCandidate, hasAlias, type WideFinder } from "./wide-finder.ts";

/** The text that a name is looked up by, and what that finds. */
export type Lookup = [sought: string, candidates: FoundCandidate[]];

const lastWordOf = (text: string): string => text.slice(text.lastIndexOf(" ") + 1);

const namedAmong = (candidates: FoundCandidate[]): KbEntity[] =>
  candidates.flatMap(({ entity, evidence }) => (evidence.worth >= ROUTES.head ? entity : []));

/** "General Logistics" and "Queen Mary University" are not what follows their titles. */
function isSomebody([name, [best]]: Lookup): boolean {
  if (!best) return false;
  const couldBe = best.entity.types.length === 0 && name.includes(" ") && hasAlias(best);
  return isPerson(best.entity) || (couldBe && !isEverydayWord(lastWordOf(name).toLowerCase()));
}

/** Looks up the English names of one document as the KB would write them: "United States Army" for "U.S. Army". */
export function rewordedLookup(finder: WideFinder, texts: string[], blindfold: Blindfold): (text: string) => Lookup {
  const lookUp = (text: string): Lookup => [text, finder.find(text, blindfold)];
  let surnames: Set<string> | undefined;

  function placeOf([town, region]: [string, RegExp]): Lookup | undefined {
    const places = namedAmong(finder.find(town, blindfold)).filter((entity) => !isPerson(entity));
    const place =
      places.find(({ name }) => region.test(name)) ??
      places.find(({ description }) => region.test(description.slice(0, READ_LENGTH)));
    if (!place) return undefined;
    const isElsewhere = (other: KbEntity): boolean => other.name === place.name && other.number !== place.number;
    return [place.name, finder.without(finder.find(place.name, blindfold), isElsewhere)];
  }

  function personOf(name: string): Lookup | undefined {
    surnames ??= new Set(texts.filter((text) => (afterTitle(text) ?? text).includes(" ")).map(lastWordOf));
    const lookup = lookUp(name);
    return surnames.has(name) || isSomebody(lookup) ? lookup : undefined;
  }

  return (text) => {
    const own = lookUp(text);
    if (!text.includes(" ") || own[1].some(hasAlias)) return own;
    const [inRegion, untitled] = [placeInRegion(text), afterTitle(text)];
    const place = inRegion && placeOf(inRegion);
    if (place) return place;
    const reworded = rewordingsOf(text)
      .map(lookUp)
      .find(([, candidates]) => namedAmong(candidates).length > 0);
    return reworded ?? (untitled ? personOf(untitled) : undefined) ?? own;
  };
}
