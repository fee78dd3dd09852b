import { join } from "node:path";
import type { Document } from "../src/documents/document.ts";
import { readDocuments } from "../src/documents/read.ts";
import { measuresOf, spanKey } from "../src/evaluation/evaluation.ts";
import { Linker } from "../src/index.ts";
import type { Entity } from "../src/kb/records.ts";
import { train } from "../src/train.ts";
import { baikePages } from "./baike-pages.ts";
import { percent, startTable } from "./report.ts";
import type { Workspace } from "./workspace.ts";

/** The texts that give the aliases, and those that are scored. Rules are chosen on the first split alone. */
const SPLITS = { development: [7000, 8000], test: [8000, Infinity] };

/** An entity for each gold id, with its mentions as aliases. */
function entitiesOf(documents: Document[]): Entity[] {
  const counts = new Map<string, Map<string, number>>();
  for (const { entity, text } of documents.flatMap(({ mentions = [] }) => mentions)) {
    if (!entity) continue;
    const own = counts.get(entity) ?? new Map<string, number>();
    counts.set(entity, own.set(text!, (own.get(text!) ?? 0) + 1));
  }
  return Array.from(counts, ([id, own]) => {
    const aliases = Array.from(own, ([text, count]) => ({ text, count }));
    return { id, name: aliases[0].text, aliases };
  });
}

async function spanScores(kb: string, documents: Document[]): Promise<string[]> {
  const linker = await Linker.open(kb, { threads: 1 });
  let [right, found, golds] = [0, 0, 0];
  for (const { text, mentions = [] } of documents) {
    const marked = new Set(mentions.map(spanKey));
    const spans = (await linker.link(text, { profile: "fast" })).mentions.map(spanKey);
    right += spans.filter((span) => marked.has(span)).length;
    found += spans.length;
    golds += marked.size;
  }
  await linker.close();
  const { precision, recall, f1 } = measuresOf(right, found, golds);
  return [precision, recall, f1].map(percent);
}

async function detection(workspace: Workspace): Promise<void> {
  const documents: Document[] = [];
  for await (const entry of readDocuments([join(workspace.data, "formats/baidu/ccks2019-train.json.gz")])) {
    if ("failure" in entry) throw new Error(entry.failure.error);
    documents.push(entry.document);
  }
  const row = startTable("Detection on the CCKS2019 sample, `fast`, exact spans", [
    "texts",
    "weights",
    "precision",
    "recall",
    "F1",
  ]);
  for (const [split, [first, end]] of Object.entries(SPLITS)) {
    const [known, scored] = [documents.slice(0, first), documents.slice(first, end)];
    const kb = await workspace.kbOf("ccks2019", entitiesOf(known), "zh");
    await train([], kb, { reset: true });
    row(split, "shipped", ...(await spanScores(kb, scored)));
    if (split !== "test") continue;
    await train(known, kb, { profile: "fast" });
    row(split, "trained", ...(await spanScores(kb, scored)));
  }
}

export const chineseSuites: Record<string, (workspace: Workspace) => Promise<void>> = {
  "baike-pages": baikePages,
  "chinese-detection": detection,
};
