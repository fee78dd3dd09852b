import { PhraseTable } from "../../text/phrase-table.ts";
import { splitWords } from "../../text/words.ts";
import type { Build } from "./build-context.ts";

/** Counts how often each text of `alias_keys` appears in the articles, as spelled. Gives the function that tells. */
export async function countOccurrences(
  { workbench, onProgress }: Build,
  wordCount: number,
): Promise<(text: string) => number | null> {
  const table = PhraseTable.sizedFor(wordCount);
  for await (const rows of workbench.rows<[string]>("SELECT text FROM alias_keys")) {
    for (const [text] of rows) table.add(splitWords(text));
  }

  const counts = new Uint32Array(table.slots.length);
  const lastSerial = await workbench.number("SELECT max(serial) FROM pages");
  let furthest = 0;
  for await (const rows of workbench.rows<[number, string]>("FROM staged_texts WHERE serial NOT IN (FROM replaced)")) {
    for (const [serial, text] of rows) {
      table.scan(splitWords(text), (_first, _last, slot) => counts[slot]++);
      furthest = Math.max(furthest, serial);
    }
    onProgress({ stage: "counting aliases in text", fraction: furthest / lastSerial });
  }
  return (text) => counts[table.add(splitWords(text))] ?? null;
}
