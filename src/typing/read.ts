import { type Entry, jsonEntries, listFiles } from "../documents/read.ts";
import { InputError, type Place } from "../errors.ts";
import { displayName, peekText, type ReadOptions, readBytes } from "../files/bytes.ts";
import { NOT_UTF8 } from "../files/lines.ts";
import { fromAnyForm } from "./forms.ts";
import { type Labelled, labelsOf } from "./labels.ts";

/** Streams the documents of some files of JSON Lines, or of one JSON array each, in any of the three forms. */
export async function* readTypingDocuments(files: string[], options: ReadOptions = {}): AsyncIterable<Entry> {
  for (const path of files) {
    const file = displayName(path);
    const [head, bytes] = await peekText(readBytes(path, options), 4);
    if (head.slice(0, 4).includes("\0")) throw new InputError(NOT_UTF8, { file });
    if (/^[^[{]/.test(head))
      throw new InputError('expected JSON documents with "mentions"; `sixhop link` finds those of plain text', {
        file,
      });
    yield* jsonEntries(head, bytes, file, fromAnyForm);
  }
}

/** The same for labelled documents. The first bad one is thrown, as a figure or a model must not silently lack it. */
export async function* readLabelled(
  paths: string[],
  options: ReadOptions = {},
): AsyncIterable<Labelled & { place: Place }> {
  for await (const entry of readTypingDocuments(listFiles(paths), options)) {
    if ("failure" in entry) throw new InputError(entry.failure.error);
    yield { ...labelsOf(entry.document, entry.place), place: entry.place };
  }
}
