import type { KbRecord } from "../../src/kb/records.ts";
import type { Importer } from "../importer.ts";
import { isDisambiguation, listedTargets } from "./disambiguation.ts";
import { type Page, readPages } from "./dump.ts";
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
    entity: { id, name: title, description: leadDescription(page.markup), url: site.urlOf(id) },
    hyperlinks: page.hyperlinks,
    // With every anchor in it, so that no text is linked more often than it occurs.
    text: `${plainText(page.markup)}\n${page.unseenAnchors.join("\n")}`,
    place,
  };
}

/** A MediaWiki XML export, such as Wikipedia's `pages-articles`. */
export const mediawiki: Importer = {
  recognises: (head) => head.startsWith("<"),

  async *read(file) {
    const site = new Site();
    for await (const pages of readPages(file.bytes, file.name, site)) {
      file.declareLanguage(site.language);
      yield pages.flatMap((page) => {
        const isArticle = page.namespace === undefined ? site.isArticleTitle(page.title) : page.namespace === 0;
        const record = isArticle ? recordOf(page, site) : undefined;
        if (!record) file.omissions.add("pages outside the articles, or that redirect there", page.title);
        return record ?? [];
      });
    }
  },
};
