// Development text for `open`, written and labelled by a language model: business, politics, sport, science and more.
import { readFileSync } from "node:fs";
import type { Document, Mention } from "../src/documents/document.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";

const SOURCE = new URL("../../bench/genres.txt", import.meta.url);
/** `[[text]]` or `[[text|title]]`. */
const LINK = /\[\[([^\]|]+)(?:\|([^\]]+))?\]\]/g;

/** One document for each paragraph. A title that the KB lacks is NIL. */
export function genreDocuments(directory: string): Promise<Document[]> {
  const paragraphs = readFileSync(SOURCE, "utf8").trim().split("\n\n");
  return KnowledgeBase.using(directory, (kb) =>
    paragraphs.map((marked) => {
      const mentions: Mention[] = [];
      let removed = 0;
      const text = marked.replace(LINK, (link: string, written: string, title: string | undefined, at: number) => {
        const entity = kb.entityById((title ?? written).replaceAll(" ", "_"))?.id ?? null;
        mentions.push({ start: at - removed, end: at - removed + written.length, entity });
        removed += link.length - written.length;
        return written;
      });
      return { text, mentions };
    }),
  );
}
