// CSV and TSV files, as spreadsheets save them.
import { type Options, parse } from "csv-parse";
import { parse as parseWhole } from "csv-parse/sync";
import { codeOf, InputError, type Place } from "../errors.ts";
import type { Bytes } from "./bytes.ts";
import { breaksIn, decoded, LINE_BREAK } from "./encoding.ts";
import { MAX_LINE_BYTES } from "./lines.ts";

const SEPARATORS = [",", "\t", ";", "|"];
/** A title, notes and empty rows may stand above the header. */
const MAX_ROWS_ABOVE = 50;
const HEAD_LENGTH = 1 << 16;
const OPEN_QUOTE = "a double quote opens a cell in this row, and is never closed";

const DIALECT: Options = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  max_record_size: MAX_LINE_BYTES,
};

export interface Row {
  header: string[];
  /** One for each column of the header. */
  cells: string[];
  place: Place;
  /** Whether the row itself had fewer. */
  isShort: boolean;
}

/** What a reader needs of a table. */
export interface Expectation {
  /** How many of a header's columns it knows; 0 if those that it needs are not among them. */
  knownColumns: (cells: string[]) => number;
  /** Follows "expected a header with". */
  description: string;
}

const isBlank = (cell: string): boolean => cell.trim() === "";

interface Layout {
  header: string[];
  delimiter: string;
  /** The header's place in the text, and its line. */
  start: number;
  line: number;
}

/** The first line that is a header under some separator. Of several, the one that gives the most columns wins. */
function findLayout(head: string, file: string, { knownColumns, description }: Expectation): Layout {
  const starts = [0, ...Array.from(head.matchAll(LINE_BREAK), (match) => match.index + match[0].length)];
  const layouts = starts.slice(0, MAX_ROWS_ABOVE + 1).flatMap((start, i) => {
    const readings = SEPARATORS.flatMap((delimiter): Layout[] => {
      const options = { ...DIALECT, delimiter, to: 1, trim: delimiter !== "\t", skip_records_with_error: true };
      const text = head.slice(start, starts[i + 3]);
      return parseWhole(text, options).map((header) => ({ header, delimiter, start, line: i + 1 }));
    });
    return readings.filter(({ header }) => !header.every(isBlank)).sort((a, b) => b.header.length - a.header.length);
  });
  const width = ({ header }: Layout): number => header.filter((cell) => !isBlank(cell)).length;
  // One known word may be a title or a value as well. It makes no header under a line that is as wide.
  const isUnderRow = ({ line, delimiter, header }: Layout): boolean =>
    layouts.some(
      (above) =>
        above.line === line - 1 &&
        above.delimiter === delimiter &&
        above.header.length >= header.length &&
        width(above) >= Math.min(2, header.length),
    );
  const layout =
    layouts.find(({ header }) => knownColumns(header) > 1) ??
    layouts.find((other) => knownColumns(other.header) === 1 && !isUnderRow(other));
  if (layout) return layout;
  const widest = layouts.find((other) => width(other) > 1) ?? layouts.at(0);
  const found = widest ? JSON.stringify(widest.header.join(", ").slice(0, 200)) : "nothing";
  throw new InputError(
    `expected a header with ${description}, found ${found}; name others with --column FIELD=HEADER`,
    {
      file,
      line: widest?.line,
    },
  );
}

/** A record as it was parsed, beside its text. */
interface Parsed {
  record: string[];
  raw: string;
}

/** Parses some texts, and yields the records of each together. Those before a fault come before its error. */
async function* parsed(texts: AsyncIterable<string>, options: Options): AsyncIterable<Parsed[]> {
  const records: Parsed[] = [];
  const keep = (record: unknown): undefined => void records.push(record as Parsed);
  const parser = parse({ ...options, raw: true, on_record: keep }).on("error", () => {});
  let fault: unknown;
  for await (const text of texts) {
    fault = await new Promise((resolve) => parser.write(text, resolve));
    yield records.splice(0);
    if (fault) throw fault;
  }
  fault = await new Promise((resolve) => parser.end(resolve));
  yield records;
  if (fault) throw fault;
}

/** A stray quote is text, as in `5" disk`, unless it has swallowed the lines that follow. */
function swallowsLines({ record, raw }: Parsed, options: Options, width: number): boolean {
  const isRow = (line: string): boolean => line.split("\t").length === width;
  // In a TSV file, two stray quotes may also pair up. Then each of the lines is a whole row.
  if (
    options.delimiter === "\t" &&
    record.some((cell) => breaksIn(cell) > 0) &&
    raw
      .replace(/^[\r\n]+|[\r\n]+$/g, "")
      .split(LINE_BREAK)
      .every(isRow)
  )
    return true;
  if (!record.some((cell) => cell.startsWith('"') && breaksIn(cell) > 0)) return false;
  return parseWhole(raw, { ...options, relax_quotes: false, skip_records_with_error: true }).length === 0;
}

/** Streams the rows under a table's header, without the empty ones. A row that does not fit it comes as its error. */
export async function* readTable(
  bytes: Bytes,
  file: string,
  expectation: Expectation,
): AsyncIterable<(Row | InputError)[]> {
  const texts = decoded(bytes, file, "utf-8", "CSV UTF-8");
  let line = 1;
  try {
    let head = "";
    for (let next = await texts.next(); !next.done; next = await texts.next()) {
      if ((head += next.value).length >= HEAD_LENGTH) break;
    }
    const { header, delimiter, start, line: headerLine } = findLayout(head.slice(0, HEAD_LENGTH), file, expectation);
    const isPadded = delimiter !== "\t" && head.slice(start).split(LINE_BREAK, 1)[0].includes(`${delimiter} `);
    const options = { ...DIALECT, delimiter, relax_quotes: true, ltrim: isPadded };
    async function* body(): AsyncIterable<string> {
      yield head.slice(start);
      yield* texts;
    }
    const rowOf = (row: Parsed): Row | InputError | [] => {
      const [cells, place] = [row.record, { file, line }];
      line += cells.reduce((sum, cell) => sum + breaksIn(cell), 1);
      // Files that were joined repeat their header.
      if (cells.every(isBlank) || header.every((name, i) => name.trim() === cells[i]?.trim())) return [];
      if (swallowsLines(row, options, header.length)) return new InputError(OPEN_QUOTE, place);
      if (cells.slice(header.length).every(isBlank))
        return { header, cells: header.map((_, i) => cells[i] ?? ""), place, isShort: cells.length < header.length };
      const advice = `put a cell that holds ${JSON.stringify(delimiter)} in double quotes`;
      return new InputError(
        `expected ${header.length} cells, as in the header, found ${cells.length}; ${advice}`,
        place,
      );
    };
    line = headerLine;
    for await (const rows of parsed(body(), options)) yield rows.flatMap(rowOf);
  } catch (error) {
    throw codeOf(error)?.startsWith("CSV_") ? new InputError(OPEN_QUOTE, { file, line }) : error;
  } finally {
    await texts.return(undefined);
  }
}
