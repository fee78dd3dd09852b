import { InputError, type Place } from "../../src/errors.ts";
import { displayName, encodingsOf, peekText, readBytes, STDIN, statInput } from "../../src/files/bytes.ts";
import type { FieldOptions } from "../../src/files/columns.ts";
import { validate } from "../../src/files/schema.ts";
import type { Omissions } from "../../src/kb/build/report.ts";
import type { PlacedEdit } from "../../src/kb/edit/edit.ts";
import { DATA_EXTENSION, HEAD_LENGTH, recognise } from "../formats.ts";
import { FieldReader } from "./fields.ts";
import { editSchema, linkSchema } from "./schemas.ts";
import { isLink, jsonValues, tableValues } from "./values.ts";

/** All of an update's edits are held in memory. */
export const MAX_EDITS = 200_000;

const linkEditSchema = linkSchema.extend({ delete: editSchema.shape.delete });

/** Checks an edit from outside. A link is an edit of its source. */
export function checkEdit(value: unknown, place: Place): PlacedEdit {
  if (!isLink(value)) return { ...validate(editSchema, value, place), place };
  const { source, target, delete: isRemoved } = validate(linkEditSchema, value, place);
  return { id: source, [isRemoved ? "remove" : "add"]: { links: [target] }, place };
}

/** A table has the field `add.links` where JSON has `links` within `add`. */
function nested(flat: unknown): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const [path, value] of Object.entries(flat as object)) {
    const [outer, inner] = path.split(".");
    fields[outer] = inner ? { ...(fields[outer] as object), [inner]: value as unknown } : value;
  }
  return fields;
}

/** The edits in some files of JSON Lines, JSON arrays or tables. */
export async function readEdits(paths: string[], settings: FieldOptions, omissions: Omissions): Promise<PlacedEdit[]> {
  const edits: PlacedEdit[] = [];
  const encodingOf = encodingsOf(paths, settings.encoding, DATA_EXTENSION);
  for (const path of paths) {
    const name = displayName(path);
    if (path !== STDIN && statInput(path).isDirectory())
      throw new InputError("this is a folder; name the files in it", { file: name });
    const [head, bytes] = await peekText(readBytes(path, { encoding: encodingOf(path) }), HEAD_LENGTH);
    const format = recognise(head, name);
    if (!["csv", "json", "jsonl"].includes(format))
      throw new InputError('expected edits, found a dump; use "sixhop import"', { file: name });
    const file = { name, bytes, omissions, linesBefore: 0 };
    const isTable = format === "csv";
    for await (const values of isTable
      ? tableValues(file, new FieldReader(settings, omissions, "edits"))
      : jsonValues(file, format === "json")) {
      for (const { value, place } of values) {
        if (edits.push(checkEdit(isTable ? nested(value) : value, place)) > MAX_EDITS)
          throw new InputError(
            `over the limit of ${MAX_EDITS} edits in one update; split the file, or import it`,
            place,
          );
      }
    }
  }
  return edits;
}
