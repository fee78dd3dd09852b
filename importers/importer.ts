import type { Bytes } from "../src/files/bytes.ts";
import type { FieldOptions } from "../src/files/columns.ts";
import type { Omissions } from "../src/kb/build/report.ts";
import type { KbRecord } from "../src/kb/records.ts";

/** What a file says of the whole KB. */
export interface Facts {
  language?: string;
  /** The wiki's name in Wikidata's sitelinks, such as `enwiki`. */
  wiki?: string;
}

/** The user's options, and the facts of the files that were read before. */
export type Settings = FieldOptions & Facts;

/** Where some bytes stand in their file. */
export interface Position {
  /** What `Cutter.head` found in the file's first piece, unless these bytes are that piece. */
  head: string;
  linesBefore: number;
  isLast: boolean;
}

/** An input file or a piece of one, and where its importer says what it learns beside the records. */
export interface ImportFile extends Position {
  name: string;
  bytes: Bytes;
  settings: Settings;
  omissions: Omissions;
  facts: Facts;
}

/** Cuts a file into pieces that threads can read side by side. */
export interface Cutter {
  /** Where the last whole record in some bytes ends, or 0. What closes the file must lie after that. */
  end(bytes: Buffer): number;
  /** Occurs at least once for each record. */
  mark: string;
  /** What every piece needs of the file's start. */
  head(first: Buffer): string;
}

export interface Importer {
  /** Whether a file that begins with these characters is in this format. */
  recognises(head: string): boolean;
  /** Streams the records, in batches of any size. */
  read(file: ImportFile): AsyncIterable<KbRecord[]>;
  cutter?: Cutter;
}

/** For files with one JSON object a line. */
export const LINE_CUTTER: Cutter = {
  end: (bytes) => bytes.lastIndexOf("\n{") + 1,
  mark: "\n",
  head: (first) => first.toString("utf8", 0, 64),
};
