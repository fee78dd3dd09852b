// Baidu Baike as triples of subject, predicate and value, as CN-DBpedia and OwnThink publish it.
import { describePlace, InputError, type Place } from "../../src/errors.ts";
import { Columns, plainHeader } from "../../src/files/columns.ts";
import { CR_ALONE, lineText, readLines } from "../../src/files/lines.ts";
import { readTable } from "../../src/files/table.ts";
import type { KbRecord } from "../../src/kb/records.ts";
import type { Importer, ImportFile } from "../importer.ts";
import { type Attribute, aliasesIn, describe, referencesIn, SENSE, SUMMARY, TAG } from "./attributes.ts";

interface Triple {
  cells: string[];
  place: Place;
}

const PREDICATES = new Map([
  ...["baiducard", "desc", "描述"].map((name): [string, string] => [name, SUMMARY]),
  ...["baidutag", "categoryzh"].map((name): [string, string] => [name, TAG]),
]);
/** OwnThink's way to say that a name may mean an entity, and how often that entity is meant. */
const [MEANS, WEIGHT] = ["歧义关系", "歧义权重"];
const ANCHOR = /<a>([^<]*)<\/a>/g;
/** So that one subject with endless rows takes no more memory than others. */
const MAX_RUN = 1000;

/** What some adjacent triples say of their one subject. */
function partOf(run: Triple[]): KbRecord {
  const [{ cells, place }] = run;
  const [id] = cells;
  const [, name = id, sense] = /^([^[]+)\[(.+)\]$/.exec(id) ?? [];
  const attributes: Attribute[] = [];
  const anchors: string[] = [];
  let popularity: number | undefined;
  for (const triple of run) {
    const [, predicate, value] = triple.cells;
    if (predicate === WEIGHT) {
      if (!/^\d+(\.\d+)?$/.test(value))
        throw new InputError(`${WEIGHT}: expected a number from 0, found "${value.slice(0, 60)}"`, triple.place);
      popularity = Number(value);
      continue;
    }
    for (const [, anchor] of value.matchAll(ANCHOR)) anchors.push(anchor.trim());
    attributes.push([PREDICATES.get(plainHeader(predicate)) ?? predicate, value.replace(/<\/?a>/g, "")]);
  }
  const { lead, details } = describe(sense && attributes.length > 0 ? [[SENSE, sense], ...attributes] : attributes);
  const aliases = aliasesIn(attributes).filter((alias) => alias !== name);
  return {
    kind: "part",
    entity: { id, name, description: lead, aliases, popularity },
    details,
    references: [...new Set([...anchors, ...referencesIn(attributes)])],
    place,
  };
}

async function* recordsOf(batches: AsyncIterable<Triple[]>, file: ImportFile): AsyncIterable<KbRecord[]> {
  file.facts.language = "zh";
  const run: Triple[] = [];
  for await (const triples of batches) {
    const records: KbRecord[] = [];
    for (const { cells: raw, place } of triples) {
      const cells = raw.map((cell) => cell.trim());
      const [subject, predicate, value] = cells;
      if (!subject || !predicate || !value) {
        file.omissions.add("triples with a blank part", describePlace(place));
      } else if (predicate === MEANS) {
        records.push({ kind: "alias", text: subject, occurrences: null, senses: [[value, 0]] });
      } else {
        if (run.length > 0 && (subject !== run[0].cells[0] || run.length === MAX_RUN))
          records.push(partOf(run.splice(0)));
        run.push({ cells, place });
      }
    }
    yield records;
  }
  if (run.length > 0) yield [partOf(run)];
}

/** Quotes mean nothing here: many a name begins with one. */
async function* tabbedTriples({ bytes, name, linesBefore }: ImportFile): AsyncIterable<Triple[]> {
  for await (const lines of readLines(bytes, name, linesBefore)) {
    yield lines.flatMap((line) => {
      const text = lineText(line);
      if (text.trim() === "") return [];
      if (/\r[^\t\r]*\t[^\t]*\t/.test(text)) throw new InputError(CR_ALONE, line.place);
      const [subject, predicate, ...value] = text.split("\t");
      if (value.length === 0)
        throw new InputError("expected a subject, a predicate and a value, with a tab between them", line.place);
      return { cells: [subject, predicate, value.join(" ")], place: line.place };
    });
  }
}

/** Where the last subject of some lines begins. The last line may not be whole. */
function startOfLastSubject(bytes: Buffer): number {
  const lineBefore = (end: number): number => (end < 2 ? 0 : bytes.lastIndexOf("\n", end - 2) + 1);
  const subjectAt = (start: number): string =>
    bytes.toString("latin1", start, bytes.indexOf("\n", start)).split("\t", 1)[0];
  let start = lineBefore(bytes.lastIndexOf("\n") + 1);
  const subject = subjectAt(start);
  while (start > 0 && subjectAt(lineBefore(start)) === subject) start = lineBefore(start);
  return start;
}

const asText = (head: string): string => Buffer.from(head, "latin1").toString();

/** Lines of three cells between tabs, with no header. */
export const cndbpedia: Importer = {
  // Its own predicates tell it from a table of entities, and so does a subject that has two rows.
  recognises: (head) =>
    /^[^\t\n]+\t(?:Baidu(?:CARD|TAG)|CATEGORY_ZH)\t|^([^\t\n]+)\t(?:DESC|中文名|描述|摘要|标签)\t.*\r?\n\1\t/m.test(
      asText(head),
    ),
  read: (file) => recordsOf(tabbedTriples(file), file),
  cutter: { end: startOfLastSubject, mark: "\n", head: () => "" },
};

const HEADERS = { subject: "实体 entity", predicate: "属性 关系 attribute", value: "值 属性值 value" };

async function* tableTriples({ bytes, name, settings }: ImportFile): AsyncIterable<Triple[]> {
  const columns = new Columns(HEADERS, settings);
  const expectation = {
    knownColumns: (cells: string[]) => (columns.match(cells).size === 3 ? 3 : 0),
    description: 'the columns "实体", "属性" and "值"',
  };
  let places: number[] | undefined;
  for await (const rows of readTable(bytes, name, expectation)) {
    yield rows.map((row) => {
      if (row instanceof InputError) throw row;
      places ??= Array.from(columns.match(row.header).values(), ([first]) => first);
      return { cells: places.map((i) => row.cells[i]), place: row.place };
    });
  }
}

/** A table under the header 实体,属性,值. */
export const ownthink: Importer = {
  recognises(head) {
    const columns = new Columns(HEADERS, {});
    const lines = asText(head).split(/[\r\n]+/, 50);
    return lines.some((line) => line.length < 100 && columns.match(line.split(/[,;\t|]/)).size === 3);
  },
  read: (file) => recordsOf(tableTriples(file), file),
};
