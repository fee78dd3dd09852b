import type { Bytes } from "../src/files/bytes.ts";
import type { Omissions } from "../src/kb/build/report.ts";
import type { KbRecord } from "../src/kb/records.ts";

/** One input file, and where its importer says what it learns beside the records. */
export interface ImportFile {
  name: string;
  bytes: Bytes;
  omissions: Omissions;
  declareLanguage(tag: string): void;
}

export interface Importer {
  /** Whether a file that begins with these characters is in this format. */
  recognises(head: string): boolean;
  /** Streams the file's records, in batches of any size. */
  read(file: ImportFile): AsyncIterable<KbRecord[]>;
}
