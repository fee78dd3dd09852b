import { type DocumentOptions, listFiles } from "../src/documents/read.ts";
import { InputError } from "../src/errors.ts";
import { STDIN } from "../src/files/bytes.ts";
import { tableOptionsSchema } from "../src/files/columns.ts";
import { validate } from "../src/files/schema.ts";
import type { DocumentFlags } from "./options.ts";

export function documentOptions({ format, column: columns, encoding }: DocumentFlags): DocumentOptions {
  return { format, ...validate(tableOptionsSchema, { columns, encoding }) };
}

/** The files of documents that a command was given. With no input named, that is standard input. */
export function inputFiles(paths: string[], hasOtherInput = false): string[] {
  if (paths.length > 0 || hasOtherInput) return listFiles(paths);
  if (process.stdin.isTTY) throw new InputError("nothing to link: name some input, or pipe it in");
  return [STDIN];
}
