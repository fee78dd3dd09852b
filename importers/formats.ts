import { InputError } from "../src/errors.ts";
import { extensionOf } from "../src/files/bytes.ts";
import { NOT_UTF8 } from "../src/files/lines.ts";
import { ccks } from "./baidu/ccks.ts";
import type { Importer } from "./importer.ts";
import { mediawiki } from "./mediawiki/index.ts";
import { csv, json, jsonl } from "./own/entities.ts";
import { wikidata } from "./wikidata/index.ts";

/** In the order in which they are asked to recognise a file. */
export const IMPORTERS = { wikidata, ccks, jsonl, json, mediawiki, csv } satisfies Record<string, Importer>;

export type Format = keyof typeof IMPORTERS;

export const FORMATS = Object.keys(IMPORTERS) as Format[];

/** How much of a file's start `recognise` needs. */
export const HEAD_LENGTH = 300;

export function recognise(head: string, file: string): Format {
  if (head === "") throw new InputError("the file is empty", { file });
  if (/^[ct]sv$/.test(extensionOf(file) ?? "") && !head.startsWith("PK\x03")) return "csv";
  if (head.startsWith("PK\x03\x04") || head.startsWith("\xd0\xcf\x11\xe0"))
    throw new InputError("expected text, found a workbook or a zip file; save each sheet as CSV UTF-8", { file });
  if (/^.{0,3}\0?[{[<]\0/s.test(head))
    throw new InputError(`${NOT_UTF8}, plain or compressed with gzip or bzip2`, { file });
  const format = FORMATS.find((name) => IMPORTERS[name].recognises(head))!;
  if (format !== "csv" || !/json|xml/.test(extensionOf(file) ?? "")) return format;
  const found = JSON.stringify(Buffer.from(head, "latin1").toString().slice(0, 30));
  throw new InputError(`expected JSON objects or MediaWiki XML, found ${found}`, { file, line: 1 });
}
