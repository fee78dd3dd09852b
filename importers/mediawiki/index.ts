import type { KbRecord } from "../../src/kb/records.ts";
import { languageOfTag } from "../../src/text/language.ts";
import type { Importer } from "../importer.ts";
import { isDisambiguation, listedTargets } from "./disambiguation.ts";
import { PAGE_CUTTER, type Page, readPages } from "./dump.ts";
import { infoboxTypes } from "./infobox.ts";
import { leadDescription, plainText } from "./prose.ts";
import { idOfTitle, Site } from "./site.ts";
import { renderWikitext } from "./wikitext.ts";

// For dumps without `<redirect>`. Any other word after the # makes an item of a numbered list.
const REDIRECT_WORDS =
  "redirect|重定向|重新導向|転送|넘겨주기|weiterleitung|redirection|redirecci[oó]n|redirecionamento|rinvia|doorverwijzing|patrz|перенаправление";
const REDIRECT = new RegExp(String.raw`^\s*#(?:${REDIRECT_WORDS})[\s:]*\[\[([^[\]|\n]+)`, "i");

function recordOf({ title, redirect, wikitext, place }: Page, site: Site): KbRecord | undefined {
  const id = idOfTitle(title);
  const written = redirect ?? REDIRECT.exec(wikitext)?.[1];
  if (written !== undefined) {
    const target = site.target(written, false);
    return target.kind === "article" ? { kind: "redirect", id, name: title, target: target.id, place } : undefined;
  }
  const page = renderWikitext(wikitext, site);
  if (isDisambiguation(title, page)) {
    return { kind: "disambiguation", id, name: title, targets: listedTargets(title, wikitext, site), place };
  }
  return {
    kind: "article",
    entity: {
      id,
      name: title,
      description: leadDescription(page.markup),
      types: infoboxTypes(page.leadTemplates),
      url: site.urlOf(id),
    },
    hyperlinks: page.hyperlinks,
    // With every anchor in it, so that no text is linked more often than it occurs.
    text: `${plainText(page.markup)}\n${page.unseenAnchors.join("\n")}`,
    place,
  };
}

/** A MediaWiki XML export, such as Wikipedia's `pages-articles`. */
export const mediawiki: Importer = {
  recognises: (head) => head.startsWith("<"),

  cutter: PAGE_CUTTER,

  async *read(file) {
    const site = new Site();
    for await (const pages of readPages(file, site)) {
      file.facts.language = languageOfTag(site.language);
      file.facts.wiki = site.database || `${site.language}wiki`;
      yield pages.flatMap((page) => {
        const isArticle = page.namespace === undefined ? site.isArticleTitle(page.title) : page.namespace === 0;
        const record = isArticle ? recordOf(page, site) : undefined;
        if (!record)
          file.omissions.add(
            isArticle ? "redirects that lead out of the articles" : "pages that are no articles",
            page.title,
          );
        return record ?? [];
      });
    }
  },
};
