// Prints the seconds that a new process takes to link a file on one thread, without loading. The peers are timed so too.
import type { Document } from "../src/documents/document.ts";
import { readDocuments } from "../src/documents/read.ts";
import { Linker, type Profile } from "../src/index.ts";

const [path, kb, profile] = process.argv.slice(2) as [string, string, Profile];
const documents: Document[] = [];
for await (const entry of readDocuments([path])) if ("document" in entry) documents.push(entry.document);
const linker = await Linker.open(kb, { threads: 1 });
await linker.link("", { profile });
const start = performance.now();
for await (const result of linker.linkAll(documents, { profile }))
  if ("error" in result) throw new Error(String(result.error));
console.log((performance.now() - start) / 1000);
await linker.close();
