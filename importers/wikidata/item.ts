// An item of a Wikidata dump, as https://doc.wikimedia.org/Wikibase/master/php/docs_topics_json.html describes it.
import { isChinese, languageOfTag } from "../../src/text/language.ts";

interface Term {
  value: string;
}

interface Statement {
  rank?: string;
  mainsnak?: { datavalue?: { value?: { id?: string; "entity-type"?: string; "numeric-id"?: number } } };
}

/** An empty map is written as `[]`, which reads the same. */
export interface Item {
  id: string;
  type: string;
  labels?: Record<string, Term | undefined>;
  descriptions?: Record<string, Term | undefined>;
  aliases?: Record<string, Term[] | undefined>;
  claims?: Record<string, Statement[] | undefined>;
  sitelinks?: Record<string, { title: string } | undefined>;
}

const VARIANTS: Record<string, string[] | undefined> = {
  en: ["en-us", "en-gb", "en-ca"],
  de: ["de-at", "de-ch"],
  pt: ["pt-br"],
  no: ["nb", "nn"],
};
const CHINESE = ["zh", "zh-hans", "zh-cn", "zh-hant", "zh-tw", "zh-hk", "zh-sg", "zh-mo", "zh-my"];

/** The codes to read for a language, the best first. `mul` holds a name that is the same in all. */
export function codesOf(tag: string): string[] {
  // As typed first, since Wikidata keeps apart some languages that the standard merges, such as sh and sr.
  const typed = tag.toLowerCase().replaceAll("_", "-");
  const language = languageOfTag(tag)!;
  return [
    ...new Set([
      typed,
      typed.split("-")[0],
      language,
      ...(isChinese(language) ? CHINESE : (VARIANTS[language] ?? [])),
      "mul",
    ]),
  ];
}

/** The texts of some terms in those codes. */
export function textsOf(terms: Record<string, Term | Term[] | undefined> | undefined, codes: string[]): string[] {
  return codes.flatMap((code) => terms?.[code] ?? []).flatMap((term) => term.value.trim() || []);
}

/** The items that some statements have as their value. A deprecated statement is known to be wrong. */
export function itemsIn(statements: Statement[] = []): string[] {
  return statements.flatMap(({ rank, mainsnak }) => {
    const value = mainsnak?.datavalue?.value;
    return rank === "deprecated" || value?.["entity-type"] !== "item" ? [] : (value.id ?? `Q${value["numeric-id"]}`);
  });
}
