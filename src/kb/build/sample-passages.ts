import { byPosition } from "../../text/offsets.ts";
import { splitWords } from "../../text/words.ts";
import type { SampledPage } from "../passages.ts";
import type { Workbench } from "./workbench.ts";

const MAX_PAGES = 3000;
const MAX_PARAGRAPHS = 5;
const MAX_PAGE_LINKS = 1000;
/** No list item, heading or row of a table, and the length of a sentence at least. */
const PARAGRAPH = /^(?![*#:;|!={])(?=.*[.。]).{25,2000}$/gm;

const SAMPLED = `
  CREATE TEMP TABLE sampled AS SELECT serial, id FROM pages SEMI JOIN numbers USING (serial)
  SEMI JOIN (SELECT source FROM links WHERE anchor <> '' AND target IS NOT NULL GROUP BY source HAVING count(*) <= ${MAX_PAGE_LINKS})
    ON source = serial
  ORDER BY md5(id) LIMIT ${MAX_PAGES}`;

const THEIR_LINKS = `
  SELECT source, sampled.id, anchor, pages.id FROM links JOIN sampled ON source = sampled.serial
  JOIN pages ON links.target = pages.serial SEMI JOIN numbers ON links.target = numbers.serial
  WHERE anchor <> '' ORDER BY md5(sampled.id), anchor, pages.id`;

/** Chooses the pages to keep paragraphs of. Gives them by their serials, without paragraphs yet. */
export async function samplePages(workbench: Workbench): Promise<Map<number, SampledPage>> {
  await workbench.run(SAMPLED);
  const pages = new Map<number, SampledPage>();
  for await (const groups of workbench.groups<[number, string, string, string]>(THEIR_LINKS)) {
    for (const rows of groups)
      pages.set(rows[0][0], {
        id: rows[0][1],
        links: rows.map(([, , anchor, target]) => [anchor, target]),
        paragraphs: [],
      });
  }
  return pages;
}

/** A page's linked paragraphs. Editors link a name where it first appears, so that is where each anchor is taken to be. */
export function linkedParagraphs(text: string, { id, links }: SampledPage): SampledPage["paragraphs"] {
  const targets = new Map<string, string | undefined>();
  for (const [anchor, target] of links)
    targets.set(anchor, targets.has(anchor) && targets.get(anchor) !== target ? undefined : target);
  const waiting = new Set(
    [...targets.keys()]
      .filter((anchor) => targets.get(anchor) && targets.get(anchor) !== id)
      .sort((a, b) => b.length - a.length),
  );
  const paragraphs: SampledPage["paragraphs"] = [];
  for (const [paragraph] of text.slice(0, 50_000).matchAll(PARAGRAPH)) {
    const { starts, ends } = splitWords(paragraph);
    const isInWord = (index: number): boolean => starts.some((start, i) => start < index && index < ends[i]);
    const mentions: SampledPage["paragraphs"][number]["mentions"] = [];
    for (const anchor of waiting) {
      const start = paragraph.indexOf(anchor);
      const end = start + anchor.length;
      if (
        start < 0 ||
        isInWord(start) ||
        isInWord(end) ||
        mentions.some((other) => other.start < end && start < other.end)
      )
        continue;
      mentions.push({ start, end, entity: targets.get(anchor)! });
      waiting.delete(anchor);
    }
    // Copied, as a slice would keep its whole page in memory.
    if (mentions.length > 0) paragraphs.push({ text: structuredClone(paragraph), mentions: mentions.sort(byPosition) });
    if (paragraphs.length === MAX_PARAGRAPHS) break;
  }
  return paragraphs;
}
