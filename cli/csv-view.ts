import { stringify } from "csv-stringify/sync";
import type { FailedDocument, LinkedDocument } from "../src/documents/document.ts";
import { stringifyJson } from "../src/files/json.ts";

const COLUMNS = ["document", "start", "end", "text", "entity", "name", "score", "types", "wikidata", "error"];

/** A cell that begins with `=`, `+`, `-` or `@` gets an apostrophe, so that a spreadsheet does not run it. */
const OPTIONS = {
  columns: COLUMNS,
  escape_formulas: true,
  record_delimiter: "windows",
  quoted_match: /[;\t\r\n]/,
} as const;

/** Without the BOM, Excel reads the file in the machine's own code page. */
export const CSV_HEADER = `\ufeff${stringify([], { ...OPTIONS, header: true })}`;

/** One row for each mention. A document without any has one row too. `number` stands in for a missing id. */
export function csvRows(result: LinkedDocument | FailedDocument, number: number): string {
  const document = typeof result.id === "string" ? result.id : stringifyJson(result.id ?? number);
  if (!("mentions" in result)) return stringify([{ document, error: result.error }], OPTIONS);
  const rows = result.mentions.map(({ start, end, text, entity, name, score, types, wikidata }) => {
    return { document, start, end, text, entity, name, score, types: types.join("|"), wikidata };
  });
  return stringify(rows.length > 0 ? rows : [{ document }], OPTIONS);
}
