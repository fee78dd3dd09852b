// What the speed suites link.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../models/random.ts";
import type { Document } from "../src/documents/document.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { generatedId, popularRank } from "./generated-kb.ts";
import type { Workspace } from "./workspace.ts";

/** `count` documents with ids of their own, going round some texts. */
export const cycled = (documents: Document[], count: number): Document[] =>
  Array.from({ length: count }, (_, id) => ({ id, text: documents[id % documents.length].text }));

export const sentencesOf = (documents: Document[]): Document[] =>
  documents.flatMap(({ text }) =>
    text
      .split(/(?<=\.) |(?<=。)|\n/)
      .flatMap((sentence) => (sentence.length > 20 ? { text: sentence.slice(0, 120) } : [])),
  );

/** Texts joined, as often as it takes, into documents of a length. */
export function joinedTo(documents: Document[], length: number, count: number): Document[] {
  let next = 0;
  return Array.from({ length: count }, () => {
    let text = "";
    while (text.length < length) text += `${documents[next++ % documents.length].text}\n`;
    return { text: text.slice(0, length).toWellFormed() };
  });
}

export function writeInput({ folder }: Workspace, documents: Document[]): string {
  const path = join(folder, "input.jsonl");
  writeFileSync(path, documents.map((document) => `${JSON.stringify(document)}\n`).join(""));
  return path;
}

/** Sentences for a generated KB. Each names an entity, drawn by popularity, and two that it links to. */
export function generatedSentences(directory: string, count: number): Promise<Document[]> {
  const random = seededRandom(3);
  return KnowledgeBase.using(directory, (kb) =>
    Array.from({ length: count }, () => {
      const { number, name } = kb.entityById(generatedId(popularRank(kb.manifest.counts.entities, random)))!;
      const links = kb.tables.neighbours("forward", number);
      const other = (): string => kb.entity(links[Math.floor(random() * links.length)] ?? number).name;
      return { text: `Last week ${name} spoke with ${other()} about the plans of ${other().split(" ")[1]}.` };
    }),
  );
}
