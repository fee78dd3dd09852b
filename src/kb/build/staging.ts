import { join } from "node:path";
import { describePlace, InputError } from "../../errors.ts";
import { LineWriter } from "../../files/writer.ts";
import type { Entity, Hyperlink, KbRecord } from "../records.ts";
import { isStorable, MAX_KEY_BYTES } from "../store.ts";

/** Each staging file, with its columns as DuckDB reads them. `serial` is a record's place in the input. */
const COLUMNS = {
  records: `serial: 'INTEGER', kind: 'VARCHAR', id: 'VARCHAR', name: 'VARCHAR', target: 'VARCHAR', place: 'VARCHAR',
    description: 'VARCHAR', types: 'VARCHAR', popularity: 'DOUBLE', url: 'VARCHAR'`,
  aliases: "serial: 'INTEGER', id: 'VARCHAR', text: 'VARCHAR', count: 'DOUBLE', occurrences: 'DOUBLE'",
  links: "serial: 'INTEGER', targets: 'VARCHAR[]', anchors: 'VARCHAR[]'",
  texts: "serial: 'INTEGER', text: 'VARCHAR'",
} as const;

type StagedFile = keyof typeof COLUMNS;

// These keep every row within the 16 MB that DuckDB reads as one object.
const MAX_FIELD_LENGTH = 500_000;
const LINKS_A_ROW = 500;

const NAME_SAMPLE_SIZE = 10_000;

/** Writes records to flat files as they arrive, for DuckDB to join. */
export class Staging {
  /** The first names, to tell the KB's language by. */
  readonly nameSample: string[] = [];
  entityCount = 0;
  hasArticles = false;
  readonly #files: Record<StagedFile, LineWriter>;
  #serial = 0;

  constructor(folder: string) {
    const file = (name: StagedFile): LineWriter => new LineWriter(join(folder, `${name}.jsonl`));
    this.#files = { records: file("records"), aliases: file("aliases"), links: file("links"), texts: file("texts") };
  }

  /** The files, for `Workbench.attach`. */
  get files(): { name: string; path: string; columns: string }[] {
    return Object.entries(this.#files).map(([name, { path }]) => ({
      name,
      path,
      columns: COLUMNS[name as StagedFile],
    }));
  }

  add(record: KbRecord): void {
    const serial = ++this.#serial;
    const place = record.place && describePlace(record.place);
    const field = (name: string, text: string): string => {
      if (text.length <= MAX_FIELD_LENGTH) return text.toWellFormed();
      throw new InputError(`${name}: ${text.length} characters, over the limit of ${MAX_FIELD_LENGTH}`, record.place);
    };
    if (record.kind === "alias") {
      const text = field("text", record.text);
      this.#files.aliases.writeJson({ serial, text, occurrences: record.occurrences });
      for (const [id, count] of record.senses) this.#files.aliases.writeJson({ serial, id, text, count });
      return;
    }
    const page = "entity" in record ? record.entity : record;
    if (!isStorable(page.id)) throw new InputError(`id: expected 1 to ${MAX_KEY_BYTES} bytes`, record.place);
    const [id, name] = [field("id", page.id), field("name", page.name)];

    if (record.kind === "redirect") {
      this.#files.records.writeJson({
        serial,
        kind: record.kind,
        id,
        name,
        place,
        target: field("target", record.target),
      });
      return;
    }
    if (record.kind === "disambiguation") {
      this.#files.records.writeJson({ serial, kind: record.kind, id, name, place });
      this.#addLinks(record.targets);
      return;
    }
    const { description, types, popularity, url } = record.entity;
    this.#files.records.writeJson({
      serial,
      kind: "entity",
      id,
      name,
      place,
      description: description ? field("description", description) : undefined,
      types: types?.length ? field("types", JSON.stringify([...new Set(types)].sort())) : undefined,
      popularity,
      url: url ? field("url", url) : undefined,
    });
    this.entityCount++;
    if (this.nameSample.length < NAME_SAMPLE_SIZE) this.nameSample.push(name);
    this.#addAliasesAndLinks(record.entity, (text) => field("aliases", text));
    if (record.kind === "article") this.#addArticle(record.hyperlinks, record.text);
  }

  close(): void {
    for (const file of Object.values(this.#files)) file.close();
  }

  #addAliasesAndLinks({ id, aliases, links }: Entity, checked: (text: string) => string): void {
    for (const alias of aliases ?? []) {
      const { text, count, occurrences } =
        typeof alias === "string" ? { text: alias, count: 0, occurrences: null } : alias;
      this.#files.aliases.writeJson({
        serial: this.#serial,
        id: id.toWellFormed(),
        text: checked(text),
        count,
        occurrences,
      });
    }
    this.#addLinks(links ?? []);
  }

  #addArticle(hyperlinks: Hyperlink[], text: string): void {
    this.hasArticles = true;
    this.#addLinks(
      hyperlinks.map(({ target }) => target),
      hyperlinks.map(({ anchor }) => anchor),
    );
    for (let start = 0; start < text.length; start += MAX_FIELD_LENGTH) {
      this.#files.texts.writeJson({
        serial: this.#serial,
        text: text.slice(start, start + MAX_FIELD_LENGTH).toWellFormed(),
      });
    }
  }

  #addLinks(targets: string[], anchors?: string[]): void {
    // A text past the key limit is no id and no alias, so one character over is as good as all of it.
    const row = (texts: string[], start: number): string[] =>
      texts.slice(start, start + LINKS_A_ROW).map((text) => text.slice(0, MAX_KEY_BYTES + 1).toWellFormed());
    for (let start = 0; start < targets.length; start += LINKS_A_ROW) {
      this.#files.links.writeJson({
        serial: this.#serial,
        targets: row(targets, start),
        anchors: anchors && row(anchors, start),
      });
    }
  }
}
