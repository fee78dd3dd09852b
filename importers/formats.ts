import { InputError } from "../src/errors.ts";
import { extensionOf, isTablePath } from "../src/files/bytes.ts";
import { NOT_UTF8 } from "../src/files/lines.ts";
import { baike } from "./baidu/baike.ts";
import { ccks, ccksArray } from "./baidu/ccks.ts";
import { cndbpedia, ownthink } from "./baidu/triples.ts";
import type { Importer } from "./importer.ts";
import { mediawiki } from "./mediawiki/index.ts";
import { csv, json, jsonl } from "./own/entities.ts";
import { wikidata } from "./wikidata/index.ts";

/** In the order in which they are asked to recognise a file. */
export const IMPORTERS = {
  wikidata,
  ccks,
  "ccks-array": ccksArray,
  jsonl,
  json,
  baike,
  mediawiki,
  ownthink,
  cndbpedia,
  csv,
} satisfies Record<string, Importer>;

export type Format = keyof typeof IMPORTERS;

export const FORMATS = Object.keys(IMPORTERS) as Format[];

/** How much of a file's start `recognise` needs. */
export const HEAD_LENGTH = 300;

/** Of files that are never tables. */
export const DATA_EXTENSION = /json|xml/;
export const PAGE_EXTENSION = /^html?$/;

export function recognise(head: string, file: string): Format {
  if (head === "") throw new InputError("the file is empty", { file });
  const firstOf = (formats: Format[]): Format => formats.find((name) => IMPORTERS[name].recognises(head))!;
  if (isTablePath(file) && !head.startsWith("PK\x03")) return firstOf(["ownthink", "cndbpedia", "csv"]);
  if (head.startsWith("PK\x03\x04") || head.startsWith("\xd0\xcf\x11\xe0"))
    throw new InputError("expected text, found a workbook or a zip file; save each sheet as CSV UTF-8", { file });
  if (head.startsWith("\xfd7zXZ") || head.startsWith("ustar", 257))
    throw new InputError("expected text, found an xz or tar archive; unpack it first", { file });
  if (/^.{0,3}\0?[{[<]\0/s.test(head))
    throw new InputError(`${NOT_UTF8}; it may be compressed with gzip or bzip2`, { file });
  const extension = extensionOf(file) ?? "";
  if (PAGE_EXTENSION.test(extension)) return "baike";
  // A web page under a dump's name is a download that failed.
  const format = firstOf(FORMATS.filter((name) => name !== "baike" || !DATA_EXTENSION.test(extension)));
  if (format !== "csv" || !DATA_EXTENSION.test(extension)) return format;
  const found = JSON.stringify(Buffer.from(head, "latin1").toString().slice(0, 30));
  throw new InputError(`expected JSON objects or MediaWiki XML, found ${found}`, { file, line: 1 });
}
