import { describePlace, InputError, type Place } from "../../src/errors.ts";
import { Columns, type FieldOptions } from "../../src/files/columns.ts";
import type { Omissions } from "../../src/kb/build/report.ts";
import { typePath } from "../../src/kb/types.ts";

const ENTITY_HEADERS = {
  id: "id entityid identifier uid uuid key code qid nodeid 编号 編號 标识 实体id 代码 代碼",
  name: "name entityname fullname label title canonicalname preferredname preflabel displayname entity 名称 名稱 实体名称 实体名 实体 姓名 名字 标题",
  description: "description desc summary abstract definition about 描述 简介 簡介 说明 說明 摘要",
  aliases:
    "aliases alias synonyms synonym aka alsoknownas altnames altname alternativenames alternatenames othernames altlabels altlabel 别名 別名 简称 簡稱 同义词",
  types: "types type entitytype categories category classes class kind 类型 類型 类别 類別 分类 分類",
  links: "links link linksto related relatedids outlinks 链接 連結 关联",
  popularity: "popularity prominence frequency inlinks pageviews 热度 熱度 流行度",
  url: "url uri website homepage 网址 網址",
  wikidata: "wikidata wikidataid wikidataqid qid",
  forbidden: "forbidden",
  source: "source sourceid from fromid src subject subjectid startid head id1 源 起点 头实体",
  target: "target targetid to toid dst destination object objectid endid tail id2 目标 终点 尾实体",
};

const EDIT_HEADERS = {
  "add.aliases": "addaliases addalias",
  "add.links": "addlinks addlink",
  "add.types": "addtypes addtype",
  "remove.aliases": "removealiases removealias",
  "remove.links": "removelinks removelink",
  "remove.types": "removetypes removetype",
  forbid: "forbid",
  allow: "allow",
  delete: "delete deleted 删除 刪除",
};

const LIST = /aliases$|links$|types$|^forbid|^allow$/;
const NUMBER = /^\d*\.?\d+(e[+-]?\d+)?$/i;
const MANGLED_ID = /^\d([.,]\d+)?E\+\d\d$/;
const TRUTHS = new Map([
  ...["true", "yes", "y", "x", "1", "是"].map((word): [string, boolean] => [word, true]),
  ...["false", "no", "n", "0", "否"].map((word): [string, boolean] => [word, false]),
]);

/** Objects may each have other fields, where the rows of a table all have the same. */
type Input = "objects" | "rows" | "edits";
type Places = Map<string, number[]>;

/** Reads rows, and objects with other names than ours, as the fields of an entity, a link or an edit. */
export class FieldReader {
  readonly #columns: Columns;
  readonly #separator: string | undefined;
  readonly #omissions: Omissions;
  readonly #input: Input;
  #last: { headers: string[]; places: Places } | undefined;
  readonly #unread = new Set<string>();

  constructor(options: FieldOptions, omissions: Omissions, input: Input) {
    const usual = { ...ENTITY_HEADERS, ...(input === "edits" && EDIT_HEADERS) };
    this.#columns = new Columns(
      usual,
      options,
      Object.keys(usual).filter((field) => LIST.test(field)),
    );
    this.#separator = options.listSeparator;
    this.#omissions = omissions;
    this.#input = input;
  }

  get expected(): string {
    return `the column${this.#input === "edits" ? ' "id"' : 's "id" and "name"'}, or "source" and "target"`;
  }

  /** 0 unless these are the headers of a table of entities, links or edits. */
  knownColumns(headers: string[]): number {
    const places = this.#placesOf(headers);
    const fits = places.has("source") || (places.has("id") && (this.#input === "edits" || places.has("name")));
    return fits ? new Set([...places.values()].flat()).size : 0;
  }

  /** A blank cell gives no field. */
  read(headers: string[], values: unknown[], place: Place): Record<string, unknown> {
    if (headers !== this.#last?.headers && String(headers) !== String(this.#last?.headers)) this.#learn(headers, place);
    const fields: Record<string, unknown> = {};
    for (const [field, places] of this.#last!.places) {
      const given = places
        .map((i) => values[i])
        .filter((value) => value !== null && (typeof value !== "string" || value.trim()));
      if (given.length === 0) continue;
      fields[field] = LIST.test(field)
        ? given.flatMap((value) => this.#list(field, value, place))
        : scalar(field, given[0], place);
    }
    return fields;
  }

  #placesOf(headers: string[]): Places {
    const places = this.#columns.match(headers);
    const first = (field: string): number => places.get(field)?.[0] ?? Infinity;
    // An entity may have a "from" and a "to" as well, but after its id and name.
    if (places.has("source") && places.has("target") && first("source") < Math.max(first("id"), first("name")))
      return new Map([...places].filter(([field]) => /^(source|target|delete)$/.test(field)));
    for (const field of ["source", "target"]) places.delete(field);
    if (first("wikidata") === first("id")) places.delete("wikidata");
    // Names serve as ids only where no other column could be meant.
    const named = headers.filter((header) => header.trim()).length;
    if (
      this.#input === "rows" &&
      !places.has("id") &&
      places.has("name") &&
      [...places.values()].flat().length === named
    )
      places.set("id", places.get("name")!);
    return places;
  }

  #learn(headers: string[], place: Place): void {
    const places = this.#placesOf(headers);
    for (const [field, [first, second]] of places) {
      if (second !== undefined && !LIST.test(field))
        throw new InputError(
          `both "${headers[first]}" and "${headers[second]}" could be the ${field}; rename one`,
          place,
        );
    }
    const used = [...places.values()].flat();
    for (const header of headers.filter((name, i) => !used.includes(i) && name.trim() && !this.#unread.has(name))) {
      this.#omissions.add("columns with no usual name (--column FIELD=HEADER reads one)", header);
      this.#unread.add(header);
    }
    for (const header of this.#input === "objects" || places.has("source") ? [] : this.#columns.absent(headers))
      if (!/^(source|target)=/.test(header))
        this.#omissions.doubt("--column options whose header a file lacks", `${header} in ${place.file}`);
    this.#last = { headers, places };
  }

  #list(field: string, value: unknown, place: Place): unknown[] {
    const items = typeof value === "string" ? this.#split(field, value.trim(), place) : [value].flat();
    return items.map((item) => {
      const text = typeof item === "number" ? String(item) : item;
      return field.endsWith("types") && typeof value === "string" && typeof text === "string" ? typePath(text) : text;
    });
  }

  #split(field: string, cell: string, place: Place): unknown[] {
    // A list as JSON or Python prints it.
    if (/^\[\s*(["'].*["']\s*)?\]$/s.test(cell)) {
      const items = Array.from(cell.matchAll(/"(?:[^"\\]|\\["\\/bfnrt]|\\u\w{4})*"|'((?:[^'\\]|\\.)*)'/g));
      return items.map(
        ([quoted, single]) =>
          single?.replace(/\\(.)/g, "$1") ?? (JSON.parse(quoted.replace(/\p{Cc}/gu, " ")) as string),
      );
    }
    const usual = cell.includes("|") ? "|" : field.endsWith("types") ? /[;；、\r\n,，]/ : /[;；、\r\n]/;
    const items = cell
      .split(this.#separator ?? usual)
      .map((item) => item.trim())
      .filter(Boolean);
    if (this.#separator === undefined && items.length === 1 && /[,，]/.test(cell)) {
      const reason = "cells with a comma, each read as one value (--list-separator , divides them)";
      this.#omissions.doubt(reason, `"${cell.slice(0, 60)}" at ${describePlace(place)}`);
    }
    return items;
  }
}

function scalar(field: string, value: unknown, place: Place): unknown {
  if (typeof value === "number" && field === "name") return String(value);
  if (typeof value !== "string") return value;
  const text = value.trim();
  const refuse = (expected: string): never => {
    throw new InputError(`${field}: expected ${expected}, found "${text.slice(0, 60)}"`, place);
  };
  if (field === "popularity")
    return NUMBER.test(text)
      ? Number(text)
      : refuse("a number from 0 such as 1234.5, with no thousands separator or unit");
  if (field === "delete") return TRUTHS.get(text.toLowerCase()) ?? refuse("yes, no or nothing");
  if (/^(id|source|target)$/.test(field) && MANGLED_ID.test(text))
    refuse("an id that the spreadsheet has not rounded (format its column as text)");
  return text;
}
