import { InputError, type Place } from "../errors.ts";
import type { Bytes } from "../files/bytes.ts";
import { Columns, type TableOptions } from "../files/columns.ts";
import { readTable } from "../files/table.ts";

const HEADERS = {
  text: "text content body document fulltext sentence message comment review tweet article abstract 正文 文本 内容 內容 句子",
  id: "id documentid docid textid identifier uid 编号 編號",
};

/** The rows of a table as documents, or as their faults. Other columns pass through, by their headers. */
export async function* tableDocuments(
  bytes: Bytes,
  file: string,
  options: TableOptions,
): AsyncIterable<{ value: object; place: Place } | InputError> {
  const columns = new Columns(HEADERS, options);
  const expectation = {
    knownColumns: (cells: string[]) => (columns.match(cells).has("text") ? columns.match(cells).size : 0),
    description: 'the column "text"',
  };
  let fields: string[] | undefined;
  for await (const rows of readTable(bytes, file, expectation)) {
    for (const row of rows) {
      if (row instanceof InputError) {
        yield row;
        continue;
      }
      const { header, cells, place } = row;
      fields ??= fieldNames(header, columns.match(header), place);
      const given = fields.flatMap((field, i) =>
        cells[i] === "" && (field === "id" || header[i] === "") ? [] : [[field, cells[i]]],
      );
      yield { value: Object.fromEntries(given) as object, place };
    }
  }
}

/** A name for each column that no other has, and that means nothing else in a document or a result. */
function fieldNames(header: string[], places: Map<string, number[]>, place: Place): string[] {
  const [first, second] = places.get("text")!;
  if (second !== undefined)
    throw new InputError(`both "${header[first]}" and "${header[second]}" could be the text; rename one`, place);
  const taken = new Set(["", "text", "id", "mentions", "error"]);
  return header.map((name, i) => {
    const own = ["text", "id"].find((field) => places.get(field)?.[0] === i);
    const field = own ?? (taken.has(name.trim()) ? `${name.trim() || "column"} ${i + 1}` : name.trim());
    taken.add(field);
    return field;
  });
}
