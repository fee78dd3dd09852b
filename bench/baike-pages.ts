import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unescape } from "node:querystring";
import { importFiles } from "../importers/index.ts";
import { listFiles } from "../src/documents/read.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { check, startTable } from "./report.ts";
import type { Workspace } from "./workspace.ts";

type Counts = Record<"senses" | "inner links" | "links between senses", number>;

/** Counts by patterns on the raw HTML, with none of the importer's code. An inner link has a bare `_blank`, and some text. */
function countInHtml(pages: string[]): Counts {
  const senses = new Set<string>();
  const byTitle = new Map<string, string>();
  const links = new Map<string, string[]>();
  const all = (html: string, pattern: RegExp): string[] => Array.from(html.matchAll(pattern), ([, first]) => first);
  for (const html of pages) {
    // A footnote's mark is no text, and a long infobox value is there twice.
    const once = html
      .replace(/<(sup).*?<\/\1>/gs, "")
      .replace(/<dd class="basicInfo-item value">(?:(?!<\/dd>).)*?<dl class="basicInfo-block overlap">/gs, "");
    const targets = all(once, /<a target=_blank href="\/item\/([^"#]*)["#][^>]*>(?!(?:\s|&nbsp;|<[^>]*>)*?<\/a>)/g).map(
      (path) => /\/(\d+)$/.exec(path)?.[1] ?? unescape(path),
    );
    if (html.includes("subLemmaListTitle")) {
      for (const target of targets) senses.add(target);
      continue;
    }
    const [id] = [...all(html, /data-lemmaId="(\d+)/g), ...all(html, /\/history\/[^/"]+\/(\d+)/g)];
    const items = all(html, /<li class="item">▪(.*)/g).map((item) => /\/(\d+)#viewPageContent/.exec(item)?.[1] ?? id);
    for (const sense of [id, ...items]) senses.add(sense);
    byTitle.set(all(html, /<h1[^>]*>([^<]*)/g)[0], items[0] ?? id);
    for (const synonym of all(html, /viewTip-fromTitle">([^<]*)/g)) byTitle.set(synonym, id);
    links.set(id, targets);
  }
  const pairs = [...links].flatMap(([source, targets]) =>
    targets
      .map((target) => byTitle.get(target) ?? target)
      .filter((id) => id !== source && senses.has(id))
      .map((id) => `${source} ${id}`),
  );
  return {
    senses: senses.size,
    "inner links": [...links.values()].flat().length,
    "links between senses": new Set(pairs).size,
  };
}

async function countInKb(folder: string, directory: string): Promise<Counts> {
  const { manifest, omissions } = await importFiles([folder], directory, { encoder: "none", threads: 1 });
  const anchors = await KnowledgeBase.using(directory, (kb) =>
    Array.from(kb.tables.numbers()).reduce((sum, number) => sum + kb.entity(number).anchors, 0),
  );
  const unsaved = omissions.find(({ reason }) => reason === "links whose target is no entity")?.count ?? 0;
  return {
    senses: manifest.counts.entities,
    "inner links": anchors + unsaved,
    "links between senses": manifest.counts.links,
  };
}

export async function baikePages(workspace: Workspace): Promise<void> {
  const folder = join(workspace.folder, "baike-html");
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xf", join(workspace.data, "formats/baidu/baike-html.tar.xz"), "-C", folder]);
  const pages = listFiles([folder]).map((file) => readFileSync(file, "utf8"));
  const [held, imported] = [countInHtml(pages), await countInKb(folder, join(workspace.folder, "baike-pages"))];
  const row = startTable(`${pages.length} saved Baidu Baike pages`, ["", "in the HTML", "imported"]);
  for (const name of Object.keys(held) as (keyof Counts)[]) {
    row(name, String(held[name]), String(imported[name]));
    check(held[name] === imported[name], `the import has the pages' ${name}`);
  }
}
