import { withoutQualifier } from "../../src/text/names.ts";
import { idOfTitle, type Site } from "./site.ts";
import { stripTags } from "./tags.ts";
import { type RenderedPage, renderWikitext } from "./wikitext.ts";

const ENGLISH_TEMPLATE =
  /^(?:(?:.+ )?disambiguation(?: cleanup)?|disambig(?:-cleanup)?|disamb|dab|hndis(?:-cleanup)?|geodis|numberdis|mathdab|schooldis|roaddis|letter-numbercombdisambig)$/;
const OTHER_TEMPLATE =
  /^(?:消歧[义義][页頁]?|消除歧[义義]|分歧[义義页頁]?|扤清楚|搞清楚|aimai|曖昧さ回避|동음이의|begriffsklärung|homonymie|desambiguación|desambiguação|disambigua|неоднозначность)$/;
const QUALIFIER = /[(（](?:disambiguation|消歧[义義]|扤清楚|曖昧さ回避)[)）]$/;
const SEE_ALSO = /^=+ *(?:see also|[参參][见見看]|另[见見])/im;

export function isDisambiguation(title: string, { templates, markup }: RenderedPage): boolean {
  if (QUALIFIER.test(title) || markup.includes("__DISAMBIG__")) return true;
  return [...templates].some(
    (name) => name !== "italic disambiguation" && (ENGLISH_TEMPLATE.test(name) || OTHER_TEMPLATE.test(name)),
  );
}

/** The ids that a disambiguation page offers: of each entry's links, the one that bears the name, else the first. */
export function listedTargets(title: string, wikitext: string, site: Site): string[] {
  const name = idOfTitle(withoutQualifier(title)).toLowerCase();
  const [body] = stripTags(wikitext).body.split(SEE_ALSO, 1);
  return body.split("\n").flatMap((line) => {
    const targets = renderWikitext(line, site).hyperlinks.map(({ target }) => target);
    const namesake = targets.find((target) => target.toLowerCase().includes(name));
    return namesake ?? (/^[*#]/.test(line) ? targets.slice(0, 1) : []);
  });
}
