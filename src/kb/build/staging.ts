import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { describePlace, type Place } from "../../errors.ts";
import { LineWriter } from "../../files/writer.ts";
import { withinLimits } from "../limits.ts";
import type { Entity, KbRecord } from "../records.ts";
import { MAX_KEY_BYTES } from "../store.ts";
import { Omissions } from "./report.ts";
import { NAME_SAMPLE_SIZE, type Staged, type StagedKind, TEXT_END } from "./staged.ts";

/** This keeps every row within the 16 MB that DuckDB reads as one object. */
const LINKS_A_ROW = 500;

/** A text past the key limit is no id and no alias, so one character over is as good as all of it. */
const asKey = (text: string): string => text.slice(0, MAX_KEY_BYTES + 1).toWellFormed();

function rowsOf(texts: string[]): string[][] {
  const rows: string[][] = [];
  for (let start = 0; start < texts.length; start += LINKS_A_ROW)
    rows.push(texts.slice(start, start + LINKS_A_ROW).map(asKey));
  return rows;
}

/** Writes one thread's records to flat files as they arrive, for DuckDB to join. */
export class Staging {
  /** The next record's place in the whole input. */
  serial = 0;
  omissions = new Omissions();
  readonly #folder: string;
  readonly #name = randomBytes(4).toString("hex");
  readonly #files = new Map<StagedKind, LineWriter>();
  #sample: [string, string][] = [];
  #sampled = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  add(record: KbRecord): void {
    const { serial } = this;
    this.serial++;
    switch (record.kind) {
      case "alias": {
        const text = asKey(record.text);
        this.#file("aliases").writeJson({ serial, text, occurrences: record.occurrences });
        for (const [id, count] of record.senses) this.#file("aliases").writeJson({ serial, id, text, count });
        return;
      }
      case "link":
        return this.#file("pairs").writeJson({ source: asKey(record.source), target: asKey(record.target) });
      case "redirect":
        this.#addPage(serial, record.kind, record, record.place, asKey(record.target));
        return;
      case "disambiguation":
        if (this.#addPage(serial, record.kind, record, record.place)) this.#addLinks(serial, record.targets);
        return;
      case "item":
        this.#file("items").writeJson({ serial, ...record.item });
    }
    if (!record.entity) return;
    const isKept =
      record.kind === "part"
        ? this.#addPart(serial, record)
        : this.#addPage(serial, "entity", record.entity, record.place);
    if (!isKept) return;
    const { id, name, description, aliases, links } = record.entity;
    if (this.#sampled++ < NAME_SAMPLE_SIZE) this.#sample.push([name.slice(0, 100), description?.slice(0, 100) ?? ""]);
    for (const alias of aliases ?? []) {
      const { text, count, occurrences } =
        typeof alias === "string" ? { text: alias, count: 0, occurrences: null } : alias;
      this.#file("aliases").writeJson({ serial, id: id.toWellFormed(), text: asKey(text), count, occurrences });
    }
    this.#addLinks(serial, links ?? []);
    for (const names of rowsOf(record.references ?? []))
      this.#file("references").writeJson({ serial, id: id.toWellFormed(), names });
    if (record.kind !== "article") return;
    const { hyperlinks, text } = record;
    this.#addLinks(
      serial,
      hyperlinks.map(({ target }) => target),
      hyperlinks.map(({ anchor }) => anchor),
    );
    this.#file("texts").writeLine(`${serial} ${text}${TEXT_END}`);
  }

  /** Writes out what it holds, and tells what is new since the last time. */
  flush(): Staged {
    const sizes: Staged["sizes"] = {};
    for (const [kind, file] of this.#files) {
      file.flush();
      sizes[`${kind}.${this.#name}`] = file.size;
    }
    const staged = { sizes, sample: this.#sample, omissions: this.omissions.list() };
    [this.#sample, this.omissions] = [[], new Omissions()];
    return staged;
  }

  /** Whatever was not flushed is lost. */
  close(): void {
    for (const file of this.#files.values()) file.abandon();
  }

  #file(kind: StagedKind): LineWriter {
    return this.#files.getOrInsertComputed(kind, () => new LineWriter(join(this.#folder, `${kind}.${this.#name}`)));
  }

  #withinLimits(page: Entity, place: string | undefined): Entity | undefined {
    return withinLimits(page, (reason) => this.omissions.add(reason, place ?? page.id.slice(0, 40)));
  }

  #addPart(serial: number, part: KbRecord & { kind: "part" }): boolean {
    const place = part.place && describePlace(part.place);
    const kept = this.#withinLimits(part.entity, place);
    if (!kept) return false;
    const { id, name, description: lead, popularity, url } = kept;
    const details = this.#withinLimits({ id, name, description: part.details }, place)!.description;
    this.#file("parts").writeJson({ serial, id, name, place, lead, details, popularity, url });
    return true;
  }

  /** Gives false for a page that is past the limits. */
  #addPage(serial: number, kind: string, page: Entity, at: Place | undefined, target?: string): boolean {
    const place = at && describePlace(at);
    const kept = this.#withinLimits(page, place);
    if (!kept) return false;
    const { id, name, description, popularity, url, types, wikidata, forbidden } = kept;
    const otherFields =
      types?.length || wikidata || forbidden?.length ? JSON.stringify({ types, wikidata, forbidden }) : undefined;
    this.#file("records").writeJson({
      serial,
      kind,
      id,
      name,
      place,
      target,
      description,
      popularity,
      url,
      other_fields: otherFields,
    });
    return true;
  }

  #addLinks(serial: number, targets: string[], anchors?: string[]): void {
    const anchorRows = anchors && rowsOf(anchors);
    for (const [i, row] of rowsOf(targets).entries())
      this.#file("links").writeJson({ serial, targets: row, anchors: anchorRows?.[i] });
  }
}
