import { createHash } from "node:crypto";
import type { FailedDocument } from "../src/documents/document.ts";
import { type Entry, failureOf } from "../src/documents/read.ts";
import { describePlace, InputError } from "../src/errors.ts";
import { stringifyJson } from "../src/files/json.ts";
import type { LinkOptions } from "../src/linking/options.ts";
import { hasOwnId, recordedId } from "../src/neo4j/document-row.ts";
import { workOf } from "../src/pool/pool.ts";
import type { Batch, BatchEntry } from "./run.ts";
import { SeenIds } from "./seen-ids.ts";

/** About 30 news articles or 300 short texts: a second of work, beside which a job's own cost is small. */
const BATCH_WORK = 40_000;
/** For documents whose other fields dwarf their text. */
const BATCH_BYTES = 1 << 20;

/** How much larger than its documents a batch's compressed results may be. */
const growthOf = ({ explain, topK }: LinkOptions): number => (explain ? 4 : topK ? 2 : 1);

/** `COUNT:HASH`, which is all that Redis keeps of a finished batch. Places are left out, so that a file may move. */
export function summaryOf({ entries }: Batch): string {
  const hash = createHash("sha1");
  for (const [json, place] of entries) hash.update(place === undefined ? "\n" : `${json}\n`);
  return `${entries.length}:${hash.digest("base64").slice(0, 16)}`;
}

function unlessRepeated(entry: Entry, seen: SeenIds): Entry {
  if ("failure" in entry || !hasOwnId(entry.document) || seen.add(recordedId(entry.document))) return entry;
  const error = new InputError(`an earlier document has the id ${stringifyJson(entry.document.id)}`);
  return failureOf(error, entry.place, entry.document);
}

/** Cuts a run's input into batches by work. Those with a summary from an earlier submission are cut as they were then. */
export async function* cutBatches(
  entries: AsyncIterable<Entry>,
  summaries: string[],
  options: LinkOptions,
  onFailure: (failure: FailedDocument) => void,
): AsyncIterable<Batch & { number: number }> {
  const seen = new SeenIds();
  let batch = { number: 0, first: 0, entries: [] as BatchEntry[], bytes: 0 };
  let work = 0;
  for await (const read of entries) {
    const entry = unlessRepeated(read, seen);
    if ("failure" in entry) onFailure(entry.failure);
    const json = stringifyJson("failure" in entry ? entry.failure : entry.document);
    batch.entries.push("failure" in entry ? [json] : [json, describePlace(entry.place)]);
    work += workOf("failure" in entry ? "" : entry.document.text);
    batch.bytes += Buffer.byteLength(batch.entries.at(-1)!.join("")) * growthOf(options);
    const summary = summaries.at(batch.number);
    if (summary ? batch.entries.length < parseInt(summary) : work < BATCH_WORK && batch.bytes < BATCH_BYTES) continue;
    yield batch;
    batch = { number: batch.number + 1, first: batch.first + batch.entries.length, entries: [], bytes: 0 };
    work = 0;
  }
  if (batch.entries.length > 0) yield batch;
}
