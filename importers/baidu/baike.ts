import type { Place } from "../../src/errors.ts";
import { CutShortError } from "../../src/files/bytes.ts";
import { readWhole } from "../../src/files/lines.ts";
import type { KbRecord } from "../../src/kb/records.ts";
import type { Importer } from "../importer.ts";
import { type Attribute, aliasesIn, descriptionOf, SENSE, SUMMARY } from "./attributes.ts";
import type { InnerLink, Page } from "./page.ts";

type Entry = Pick<InnerLink, "title" | "number">;

/** An entry's number, else the path that a link by title has. */
const idOf = ({ title, number }: Entry): string => number ?? `/item/${title}`;

const urlOf = ({ title, number }: Entry): string =>
  `https://baike.baidu.com/item/${encodeURIComponent(title.toWellFormed())}${number ? `/${number}` : ""}`;

/** A listed sense is an entity of one line, unless its own page is there too. */
function listed(sense: InnerLink, name: string, place: Place): KbRecord {
  const line = sense.anchor.startsWith(`${name}：`) ? sense.anchor.slice(name.length + 1) : sense.anchor;
  // A sense may be an entry of another title.
  const entry = { title: sense.title || name, number: sense.number };
  const entity = { id: idOf(entry), name: entry.title, description: descriptionOf([[SENSE, line]]), url: urlOf(entry) };
  return { kind: "part", entity: { ...entity, aliases: [name] }, place };
}

function redirect(name: string, target: string, place: Place): KbRecord[] {
  const id = idOf({ title: name, number: undefined });
  return id === target ? [] : [{ kind: "redirect", id, name, target, place }];
}

/** Without its own title: a page repeats that unlinked, and among a few saved pages it would then pass for no name. */
function countedText({ title, paragraphs, looseAnchors, attributes, links }: Page): string {
  const text = [...paragraphs, ...looseAnchors, ...attributes.map(([, value]) => value)].join("\n");
  const lostAnchors = links.map(({ anchor }) => anchor).filter((anchor) => anchor.includes(title));
  return [text.replaceAll(title, " "), ...lostAnchors].join("\n");
}

function recordsOf(page: Page, place: Place): KbRecord[] {
  const { title, synonyms, links, senses } = page;
  if (page.isList) return links.map((link) => listed(link, title, place));
  const id = idOf(page);
  const attributes: Attribute[] = [[SENSE, page.sense], [SUMMARY, page.summary], ...page.attributes];
  const aliases = aliasesIn(attributes).filter((alias) => alias !== title);
  return [
    {
      kind: "article",
      entity: { id, name: title, description: descriptionOf(attributes), aliases, url: urlOf(page) },
      hyperlinks: links.map((link) => ({ target: idOf(link), anchor: link.anchor })),
      text: countedText(page),
      place,
    },
    ...senses.flatMap((sense) => (sense ? listed(sense, title, place) : [])),
    ...redirect(title, senses[0] ? idOf(senses[0]) : id, place),
    ...synonyms.flatMap((synonym) => (synonym === title ? [] : redirect(synonym, id, place))),
  ];
}

/** One page of Baidu Baike, as a browser or a crawler saves it. */
export const baike: Importer = {
  recognises: (head) => /^(?:<!--[^>]*>\s*)*<(?:!doctype\s+html|html)\b/i.test(head),

  async *read({ bytes, name: file, facts, omissions }) {
    const html = await readWhole(bytes, { file });
    const page = (await import("./page.ts")).readPage(html);
    if (!page.title || page.paragraphs.length + page.attributes.length === 0)
      return omissions.add("web pages that are no entries of Baidu Baike", file);
    facts.language = "zh";
    yield recordsOf(page, { file });
    if (!/<\/(?:html|body)\s*>/i.test(html)) throw new CutShortError({ file });
  },
};
