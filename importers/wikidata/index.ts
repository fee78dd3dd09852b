import { InputError, type Place } from "../../src/errors.ts";
import { CutShortError } from "../../src/files/bytes.ts";
import { type Line, lineText, readLines } from "../../src/files/lines.ts";
import type { Entity, KbRecord } from "../../src/kb/records.ts";
import { languageOfTag } from "../../src/text/language.ts";
import { type Importer, type ImportFile, LINE_CUTTER } from "../importer.ts";
import { idOfTitle } from "../mediawiki/site.ts";
import { codesOf, type Item, itemsIn, textsOf } from "./item.ts";

const [INSTANCE_OF, SUBCLASS_OF] = ["P31", "P279"];
/** Disambiguation pages, categories, templates, modules, project pages and portals. */
const WIKIMEDIA_PAGES = new Set([
  "Q4167410",
  "Q22808320",
  "Q4167836",
  "Q11266439",
  "Q15184295",
  "Q14204246",
  "Q4663903",
]);

function entityOf(item: Item, codes: string[]): Entity | undefined {
  const [name, ...otherLabels] = textsOf(item.labels, codes);
  if (name === undefined) return undefined;
  return {
    id: item.id,
    name,
    description: textsOf(item.descriptions, codes)[0],
    aliases: [...new Set([...otherLabels, ...textsOf(item.aliases, codes)])].filter((alias) => alias !== name),
    links: [...new Set(Object.values(item.claims ?? {}).flatMap(itemsIn))],
    // In-links would favour what databases cite, and not what people write about.
    popularity: Object.keys(item.sitelinks ?? {}).length,
    url: `https://www.wikidata.org/wiki/${item.id}`,
  };
}

function recordOf(item: Item, place: Place, { settings, omissions }: ImportFile, codes: string[]): KbRecord | [] {
  const leaveOut = (reason: string): [] => {
    omissions.add(reason, item.id);
    return [];
  };
  if (item.type !== "item") return leaveOut("Wikidata properties and lexemes");
  const [classes, superclasses] = [itemsIn(item.claims?.[INSTANCE_OF]), itemsIn(item.claims?.[SUBCLASS_OF])];
  if (classes.some((id) => WIKIMEDIA_PAGES.has(id))) return leaveOut("items for Wikimedia's own pages");
  // Types are named in English where they can be, so that they are the same in every KB.
  const [label] = textsOf(item.labels, ["en", ...codes]);
  const title = settings.wiki && item.sitelinks?.[settings.wiki]?.title;
  const page = title ? idOfTitle(title) : undefined;
  const entity = settings.wiki ? undefined : entityOf(item, codes);
  const isSubject = page !== undefined || entity !== undefined;
  if (!isSubject)
    leaveOut(settings.wiki ? `items with no article in ${settings.wiki}` : `items with no label in "${codes[0]}"`);
  if (!isSubject && superclasses.length === 0) return [];
  return {
    kind: "item",
    item: { id: item.id, label, classes: isSubject ? classes : [], superclasses, page },
    entity,
    place,
  };
}

function parseItem(line: Line, text: string): Item {
  try {
    const item = JSON.parse(text.replace(/,$/, "")) as Item;
    if (typeof item.id === "string" && typeof item.type === "string") return item;
  } catch {
    if (line.isUnfinished) throw new CutShortError(line.place);
  }
  throw new InputError('expected one Wikidata entity on each line, with "id" and "type", as in its dumps', line.place);
}

/** A Wikidata JSON dump, with or without the brackets and commas that make it an array. */
export const wikidata: Importer = {
  recognises: (head) =>
    [/^(\[\s*)?\{/, /"id": ?"[QPL]\d+"/, /"(labels|aliases|descriptions|claims|sitelinks|lemmas)": ?\{/].every((mark) =>
      mark.test(head),
    ),

  cutter: LINE_CUTTER,

  async *read(file) {
    const { name, bytes, head, linesBefore, isLast, settings, facts } = file;
    const codes = codesOf(settings.language ?? "en");
    facts.language = languageOfTag(codes[0]);
    let isOpen = head.trimStart().startsWith("[");
    for await (const lines of readLines(bytes, name, linesBefore)) {
      yield lines.flatMap((line) => {
        const text = lineText(line).trim();
        if (text === "[" || text === "]") isOpen = text === "[";
        if (/^[[\]]?$/.test(text)) return [];
        const item = parseItem(line, text);
        try {
          return recordOf(item, line.place, file, codes);
        } catch (error) {
          throw error instanceof TypeError
            ? new InputError(`${item.id} is not in the form of Wikidata's dumps`, line.place)
            : error;
        }
      });
    }
    if (isLast && isOpen) throw new CutShortError({ file: name });
  },
};
