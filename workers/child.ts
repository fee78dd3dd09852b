// The program of a worker's child process, which does all the linking.
import { asWritten } from "../src/documents/ccks.ts";
import type { Document } from "../src/documents/document.ts";
import { failureOf } from "../src/documents/read.ts";
import { KbError, messageOf } from "../src/errors.ts";
import { parseJson, stringifyJson } from "../src/files/json.ts";
import { ModelError } from "../src/index.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { Linker } from "../src/linker.ts";
import { asAsked, documentRow, optionsToRecord } from "../src/neo4j/document-row.ts";
import type { ChildSetup, LinkedOutcome, Reply, Request } from "./child-process.ts";
import type { BatchEntry, RunSettings } from "./run.ts";

const { kb, threads } = JSON.parse(process.argv[2]) as ChildSetup;
let linker: Linker | undefined;

async function link([json, place]: BatchEntry, { options, record }: RunSettings): Promise<LinkedOutcome> {
  if (place === undefined) return { line: json, fault: "bad" };
  const document = parseJson(json) as Document;
  try {
    linker ??= Linker.over(new KnowledgeBase(kb), { threads });
    const linked = await linker.link(document, optionsToRecord(options, record));
    return {
      line: stringifyJson(asWritten(asAsked(linked, options, record))),
      row: record && documentRow(linked, record),
    };
  } catch (error) {
    return { line: stringifyJson(failureOf(error, { file: place }, document).failure), fault: "bad" };
  }
}

async function answer({ id, entries, settings }: Request): Promise<Reply> {
  try {
    return { id, outcomes: await Promise.all(entries.map((entry) => link(entry, settings))) };
  } catch (error) {
    return { id, error: messageOf(error), isPassing: error instanceof KbError || error instanceof ModelError };
  }
}

process.on("message", (request: Request) => void answer(request).then((reply) => process.send!(reply, () => {})));
// The worker is gone or done. Nothing here needs saving, and an orderly exit could wait on a long document.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
// A signal to the whole process group is the worker's to act on.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
