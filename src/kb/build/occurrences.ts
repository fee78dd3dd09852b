import { statSync } from "node:fs";
import { readBytes } from "../../files/bytes.ts";
import { Pieces } from "../../files/pieces.ts";
import { countBelow } from "../../text/offsets.ts";
import { PhraseTable } from "../../text/phrase-table.ts";
import { splitWords } from "../../text/words.ts";
import { Crew } from "../../threads/crew.ts";
import type { SampledPage } from "../passages.ts";
import type { Build } from "./build-context.ts";
import { linkedParagraphs } from "./sample-passages.ts";
import { TEXT_END } from "./staged.ts";

/** Most words begin no alias, and an emptier table says so sooner. */
const SPARE_WORDS = 10_000_000;

/** What the counting threads share. */
export interface Tally {
  slots: Int32Array;
  /** For each slot. */
  counts: Uint32Array;
  /** The ascending serials of the articles that do not count. */
  dropped: Int32Array;
  sampled: Set<number>;
}

/** The staged files of articles' text, and the pages that are to get their paragraphs from them. */
export interface Texts {
  paths: string[];
  pages: Map<number, SampledPage>;
}

type Sampled = [serial: number, text: string][];

/** Counts the phrases in some whole staged texts, and gives the sampled ones. */
export function countPiece(piece: Uint8Array, { slots, counts, dropped, sampled }: Tally): Sampled {
  const found: Sampled = [];
  const table = new PhraseTable(slots);
  const count = (_first: number, _last: number, slot: number): number => Atomics.add(counts, slot, 1);
  // As a stream, it is decoded three times as fast.
  for (const staged of new TextDecoder().decode(piece, { stream: true }).split(TEXT_END)) {
    const serial = Number.parseInt(staged, 10);
    if (sampled.has(serial)) found.push([serial, staged.slice(staged.indexOf(" ") + 1)]);
    if (dropped[countBelow(dropped, serial)] !== serial) table.scan(splitWords(staged, staged.indexOf(" ") + 1), count);
  }
  return found;
}

/** Counts how often each text of `alias_keys` appears in the articles, as spelled. Gives the function that tells. */
export async function countOccurrences(
  { workbench, threads, onProgress }: Build,
  { paths, pages }: Texts,
  wordCount: number,
): Promise<(text: string) => number | null> {
  const table = PhraseTable.sizedFor(Math.min(wordCount * 3, wordCount + SPARE_WORDS));
  for await (const rows of workbench.rows<[string]>("SELECT text FROM alias_keys")) {
    for (const [text] of rows) table.add(splitWords(text));
  }
  const dropped: number[] = [];
  for await (const rows of workbench.rows<[number]>("FROM dropped ORDER BY serial")) dropped.push(...rows.flat());
  const counts = new Uint32Array(new SharedArrayBuffer(table.slots.byteLength));
  const tally: Tally = {
    slots: table.slots,
    counts,
    dropped: Int32Array.from(dropped),
    sampled: new Set(pages.keys()),
  };
  const keep = (sampled: Sampled): void => {
    for (const [serial, text] of sampled) pages.get(serial)!.paragraphs = linkedParagraphs(text, pages.get(serial)!);
  };

  async function* whole(): AsyncIterable<Buffer> {
    for (const path of paths) yield* readBytes(path);
  }
  const total = paths.reduce((sum, path) => sum + statSync(path).size, 0);
  const pieces = new Pieces(whole(), (bytes) => bytes.lastIndexOf(TEXT_END) + 1);
  const crew = new Crew<Uint8Array, Sampled>("#counting-thread", tally, threads);
  try {
    let bytes = 0;
    for await (const [piece, sampled] of crew.map(pieces.cut())) {
      keep(sampled);
      bytes += piece.length;
      onProgress({ stage: "counting aliases in text", fraction: bytes / total, bytes });
    }
    const rest: Buffer[] = [];
    for await (const chunk of pieces.rest()) rest.push(chunk);
    keep(countPiece(Buffer.concat(rest), tally));
  } finally {
    await Promise.all([pieces.close(), crew.close()]);
  }
  return (text) => counts[table.add(splitWords(text))] ?? null;
}
