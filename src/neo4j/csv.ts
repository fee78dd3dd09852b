// Files for `neo4j-admin database import`. They give the graph that a push would, stamps included.
import { mkdirSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../errors.ts";
import { LineWriter } from "../files/writer.ts";
import { neighbours } from "../graph/link-graph.ts";
import type { OnProgress } from "../kb/build/report.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { aliasItems, entityItem, linksItem, stampOf, typeTree } from "./items.ts";

/** Each file, with the importer's option for it and its header. Rows refer to nodes by numbers that are not stored. */
const FILES = {
  entities: [
    "nodes=SixhopEntity",
    ":ID(entity),kb,id,name,description,popularity:double,url,wikidata,forbidden:string[],stamp:long,linkStamp:long",
  ],
  aliases: ["nodes=SixhopAlias", ":ID(alias),kb,text,occurrences:long,stamp:long"],
  types: ["nodes=SixhopType", ":ID(type),kb,path,name,stamp:long"],
  links: ["relationships=LINKS_TO", ":START_ID(entity),:END_ID(entity)"],
  senses: ["relationships=ALIAS_OF", ":START_ID(alias),:END_ID(entity),count:long"],
  typings: ["relationships=HAS_TYPE", ":START_ID(entity),:END_ID(type)"],
  subtypes: ["relationships=SUBTYPE_OF", ":START_ID(type),:END_ID(type)"],
} as const;

/** The unit separator, which no text is likely to hold. */
const ARRAY_DELIMITER = "\u001f";

type Cell = string | number | bigint | null;
type WriteRow = (file: keyof typeof FILES, ...cells: Cell[]) => void;

const cellOf = (value: Cell): string =>
  typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : String(value ?? "");

function writeRows(kb: KnowledgeBase, name: string, write: WriteRow, onProgress?: OnProgress): void {
  const typeNumbers = new Map<string, number>();
  const typeNumber = (path: string): number =>
    typeNumbers.get(path) ?? typeNumbers.set(path, typeNumbers.size).size - 1;
  const { entities } = kb.manifest.counts;
  for (const number of kb.tables.numbers()) {
    const entity = entityItem(kb, number);
    const stamps = [entity, linksItem(kb, number)].map(stampOf);
    write(
      "entities",
      number,
      name,
      entity.key,
      entity.name,
      entity.description,
      entity.popularity,
      entity.url,
      entity.wikidata ?? null,
      entity.forbidden?.join(ARRAY_DELIMITER) ?? null,
      ...stamps,
    );
    for (const type of entity.types) write("typings", number, typeNumber(type));
    for (const target of neighbours(kb.graph.forward, number)) write("links", number, target);
    if (number % 1000 === 0) onProgress?.({ stage: "writing entities", fraction: number / entities });
  }
  for (const type of typeTree(typeNumbers.keys())) {
    write("types", typeNumber(type.path), name, type.path, type.name, 0);
    for (const parent of type.parents) write("subtypes", typeNumber(type.path), typeNumber(parent));
  }
  let number = 0;
  for (const alias of aliasItems(kb)) {
    write("aliases", ++number, name, alias.key, alias.occurrences, stampOf(alias));
    for (const [id, count] of alias.senses) write("senses", number, kb.entityById(id)!.number, count);
    if (number % 1000 === 0) onProgress?.({ stage: "writing aliases" });
  }
}

/** Writes a KB under a name into a folder. Gives the importer's options that name the files. */
export function writeCsv(kb: KnowledgeBase, name: string, folder: string, onProgress?: OnProgress): string[] {
  mkdirSync(folder, { recursive: true });
  const stranger = readdirSync(folder).find((file) => !Object.hasOwn(FILES, file.replace(/^sixhop-(\w+)\.csv$/, "$1")));
  if (stranger) throw new InputError(`it holds other files, such as ${stranger}; give a new folder`, { file: folder });
  const writers = new Map<string, LineWriter>();
  try {
    for (const [file, [, header]] of Object.entries(FILES)) {
      writers.set(file, new LineWriter(resolve(folder, `sixhop-${file}.csv`)));
      writers.get(file)!.writeLine(header);
    }
    writeRows(kb, name, (file, ...cells) => writers.get(file)!.writeLine(cells.map(cellOf).join()), onProgress);
  } finally {
    for (const writer of writers.values()) writer.close();
  }
  const files = Object.entries(FILES).map(([file, [option]]) => `--${option}=${writers.get(file)!.path}`);
  return ["--array-delimiter=U+001F", ...files];
}
