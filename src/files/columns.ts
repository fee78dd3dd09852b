import { z } from "zod";
import { InputError } from "../errors.ts";

/** How to read a file, where that cannot be told from it. */
export interface TableOptions {
  /** The header of a field whose column has none of the usual names, as in `{ name: "Company" }`. */
  columns?: Record<string, string>;
  /** A label that `TextDecoder` knows, such as `windows-1252`, `gb18030` or `utf-16le`. The default is UTF-8. */
  encoding?: string;
}

export interface FieldOptions extends TableOptions {
  /** What divides the aliases, types or links in one cell. The default is `|`, else a semicolon or a line break. */
  listSeparator?: string;
}

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

export const tableOptionsSchema = z
  .object({
    columns: z.record(z.string(), z.string()),
    encoding: z.string().refine(isEncoding, "expected an encoding such as windows-1252, gb18030 or utf-16le"),
  })
  .partial();

export const fieldOptionsSchema = tableOptionsSchema.extend({ listSeparator: z.string().min(1).optional() });

/** Case, width, spaces and punctuation do not count in a header. */
export function plainHeader(header: string): string {
  return header
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Tells which columns hold which fields. */
export class Columns {
  readonly #names: Map<string, string[]>;
  readonly #chosen: Map<string, string>;
  readonly #lists: string[];

  /**
   * @param usual each field's usual headers, the likeliest first, between spaces
   * @param lists the fields that may have several columns, such as "Alias 1" and "Alias 2"
   */
  constructor(usual: Record<string, string>, { columns = {} }: TableOptions, lists: string[] = []) {
    this.#names = new Map(Object.entries(usual).map(([field, names]) => [field, names.split(" ")]));
    this.#chosen = new Map(Object.entries(columns).map(([field, header]) => [field, plainHeader(header)]));
    this.#lists = lists;
    const unknown = [...this.#chosen.keys()].find((field) => !this.#names.has(field));
    if (unknown !== undefined)
      throw new InputError(`--column: expected one of the fields ${Object.keys(usual).join(", ")}, found "${unknown}"`);
  }

  /** The choices that some headers do not meet, as `FIELD=HEADER`. */
  absent(headers: string[]): string[] {
    return [...this.#chosen].flatMap(([field, header]) =>
      headers.map(plainHeader).includes(header) ? [] : `${field}=${header}`,
    );
  }

  /** The places of each field that has a column. */
  match(headers: string[]): Map<string, number[]> {
    const plain = headers.map(plainHeader);
    const taken = [...this.#chosen.values()];
    const placesOf = (fits: (header: string) => boolean): number[] => [...plain.keys()].filter((i) => fits(plain[i]));
    const matched = new Map<string, number[]>();
    for (const [field, names] of this.#names) {
      const free = names.filter((name) => !taken.includes(name));
      const chosen = placesOf((header) => header === this.#chosen.get(field));
      const best = free.find((name) => plain.includes(name));
      const usual = this.#lists.includes(field)
        ? placesOf((header) => free.includes(header.replace(/\d+$/, "")))
        : placesOf((header) => header === best);
      const places = this.#chosen.has(field) ? chosen : usual;
      if (places.length > 0) matched.set(field, places);
    }
    return matched;
  }
}
