// The files that the docs speak of, small, by the names that they have there.
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { cachePath } from "../../models/cache.ts";
import { duel } from "../support/duel.ts";
import { example, exampleLines, file, ROOT, scratch, stored, toLines } from "../support/fixtures.ts";
import { dump, page } from "../support/wiki.ts";
import { blocksOf } from "./pages.ts";

const ENTITIES = exampleLines("en/entities.jsonl");
const DOCUMENTS = exampleLines("en/documents.jsonl");

const linkTo = (id) => `[[${id}|${ENTITIES.find((entity) => entity.id === id).name.replace(/ \(.*/, "")}]]`;
const WIKI = dump(
  ENTITIES.map(({ id, description, links = [] }) =>
    page(id.replaceAll("_", " "), `${description} See ${links.map(linkTo).join(" and ")}.`),
  ),
);

const ITEM = {
  type: "item",
  id: "Q15869",
  labels: { de: { value: "Freddie Mercury" } },
  claims: { P31: [{ mainsnak: { datavalue: { value: { "entity-type": "item", id: "Q5" } } } }] },
  sitelinks: { enwiki: { title: "Freddie Mercury" } },
};

const LABELLED = toLines(
  ["", " So it was.", " They say."].flatMap((end) =>
    DOCUMENTS.map(({ text, mentions }) => ({ text: text + end, mentions })),
  ),
);
const TYPED = blocksOf("docs/typing.md", "json")[0];
const CCKS = duel({ groups: { train: 4, dev: 1, test: 1 } });

const FILES = {
  "enwiki-pages-articles-multistream.xml.bz2": WIKI,
  "enwiki-pages-articles.xml.bz2": WIKI,
  "dump.xml.bz2": WIKI,
  "latest-all.json.bz2": toLines([ITEM]),
  "entities.csv": blocksOf("docs/importing.md", "csv")[0],
  "edits.jsonl": blocksOf("docs/updating.md", "json")[0],
  "mapping.json": blocksOf("docs/neo4j.md", "json")[0],
  "articles.jsonl": readFileSync(example("en/documents.jsonl")),
  "documents.jsonl": readFileSync(example("en/documents.jsonl")),
  "labelled.jsonl": LABELLED,
  "labelled/corrected.jsonl": LABELLED,
  "articles/news.jsonl": toLines(
    Array.from({ length: 90 }, (_, day) => ({ text: `On day ${day}, Freddie Mercury met Michael Jordan.` })),
  ),
  ...Object.fromEntries(["train", "dev", "test"].map((part) => [`${part}.jsonl`, TYPED])),
  ...Object.fromEntries(["kb", "train", "dev", "test"].map((part) => [`${part}.json`, toLines(CCKS[part])])),
};

/** The graph that the docs' mappings read. */
export const OWN_GRAPH = `CREATE (:Person {uuid: 'p1', name: 'Ada', summary: 'An engineer.'})
  -[:WORKS_AT]->(:Company {uuid: 'c1', name: 'Initech', summary: 'A maker of software.'})`;

/** A project with those files, which has sixhop installed. */
export function newProject() {
  const folder = scratch();
  for (const [name, content] of Object.entries(FILES)) file(name, content, folder);
  cpSync(example(""), join(folder, "examples"), { recursive: true });
  file("package.json", '{"type":"module"}', folder);
  symlinkSync(ROOT, join(dirname(file("node_modules/.keep", "", folder)), "sixhop"), "junction");
  return folder;
}

/** A cache with the real English encoder, and a tiny one in the place of the Chinese. */
export function newCache() {
  const cache = scratch();
  const chinese = dirname(file("models/google-bert/bert-base-chinese/downloaded", "", cache));
  cpSync(stored("encoder"), chinese, { recursive: true });
  symlinkSync(cachePath("models/sentence-transformers"), join(cache, "models/sentence-transformers"), "junction");
  return cache;
}
