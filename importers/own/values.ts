// A team's own files, whatever they hold: as JSON Lines, a JSON array or a table.
import { describePlace, InputError, type Place } from "../../src/errors.ts";
import { CutShortError } from "../../src/files/bytes.ts";
import { readElements } from "../../src/files/json-array.ts";
import { type Line, parseJsonLine, readLines } from "../../src/files/lines.ts";
import { readTable } from "../../src/files/table.ts";
import type { ImportFile } from "../importer.ts";
import type { FieldReader } from "./fields.ts";

export interface Value {
  value: unknown;
  place: Place;
}

type OwnFile = Pick<ImportFile, "name" | "bytes" | "linesBefore" | "omissions">;

function parseLine(line: Line): unknown {
  try {
    return parseJsonLine(line);
  } catch (error) {
    const stopsMidway = line.isUnfinished && /^\{.*[^}\s]$/.test(line.bytes?.toString("latin1") ?? "");
    throw stopsMidway ? new CutShortError(line.place) : error;
  }
}

export async function* jsonValues({ name, bytes, linesBefore }: OwnFile, isArray: boolean): AsyncIterable<Value[]> {
  for await (const lines of isArray ? readElements(bytes, name) : readLines(bytes, name, linesBefore)) {
    yield lines
      .map((line) => ({ value: parseLine(line), place: line.place }))
      .filter(({ value }) => value !== undefined);
  }
}

/** Each row's fields, by our names. */
export async function* tableValues({ name, bytes, omissions }: OwnFile, reader: FieldReader): AsyncIterable<Value[]> {
  const expectation = {
    knownColumns: (cells: string[]) => reader.knownColumns(cells),
    description: reader.expected,
  };
  for await (const rows of readTable(bytes, name, expectation)) {
    yield rows.map((row) => {
      if (row instanceof InputError) throw row;
      if (row.isShort) omissions.doubt("rows with fewer cells than the header", describePlace(row.place));
      return { value: reader.read(row.header, row.cells, row.place), place: row.place };
    });
  }
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isLink = (value: unknown): boolean =>
  isObject(value) && !("id" in value) && ("source" in value || "target" in value);
