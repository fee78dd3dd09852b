// How English prose writes a name, turned into how a KB does.
import { TITLES } from "./english.ts";

const ABBREVIATIONS: [RegExp, string][] = [
  [/^U\.? ?S\.? /, "United States "],
  [/^U\.? ?N\.? /, "United Nations "],
  [/^U\.? ?K\.? /, "United Kingdom "],
  [/^N\. ?(?=\p{L}{4})/u, "North "],
  [/^S\. ?(?=\p{L}{4})/u, "South "],
  [/^St\.? /, "Saint "],
  [/^Saint[ -]/, "St "],
  [/^Mt\.? /, "Mount "],
  [/^Ft\.? /, "Fort "],
];
const INITIALS = /^(?:\p{Lu}\.){2,4}(?= )/u;
const OFFICE = /^(United \w+ )?(.+) (Department|Ministry|University)$/;
const INVERTED = /^(\p{Lu}[\p{L}'’-]+), (\p{Lu}\p{L}+)$/u;
const TITLED = /^(\p{L}+)\.? (\p{Lu}.+)$/u;
const PLACE = /^([^,]+?) ?, (?!.\.?$)(\p{Lu}\p{L}{0,5}\.?(?: ?\p{Lu}\p{L}?\.?)?)$/u;

/** Other ways to write a name of several words, the closest first. Most name nothing. */
export function rewordingsOf(text: string): string[] {
  const spelt = ABBREVIATIONS.reduce((name, [short, long]) => (name === text ? name.replace(short, long) : name), text);
  const rewordings = spelt === text ? [] : [spelt];
  if (OFFICE.test(spelt)) rewordings.push(spelt.replace(OFFICE, "$1$3 of $2"), spelt.replace(OFFICE, "$1$3 of the $2"));
  if (INITIALS.test(text)) rewordings.push(text.replace(INITIALS, (initials) => initials.replaceAll(".", "")));
  if (text.includes(" and ")) rewordings.push(text.replace(" and ", " & "));
  if (INVERTED.test(text)) rewordings.push(text.replace(INVERTED, "$2 $1"));
  return rewordings;
}

/** What follows a title, as in "Sen. McCain". */
export function afterTitle(text: string): string | undefined {
  const parts = TITLED.exec(text);
  return parts && TITLES.has(parts[1].toLowerCase()) ? parts[2] : undefined;
}

/** For a place with its region, such as "Portland, Ore.": its name, and a pattern for the region written out. */
export function placeInRegion(text: string): [place: string, region: RegExp] | undefined {
  const parts = PLACE.exec(text);
  if (!parts) return undefined;
  const words = parts[2].match(/\p{Lu}\p{Ll}*/gu)!.map((word) => `${Array.from(word).join("\\p{Ll}*")}\\p{Ll}*`);
  return [parts[1], new RegExp(`(?:, | in | of )${words.join(" ")}`, "u")];
}
