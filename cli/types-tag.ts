import { withCodePoints } from "../src/documents/check.ts";
import type { Document, FailedDocument, Mention } from "../src/documents/document.ts";
import { type Entry, failureOf } from "../src/documents/read.ts";
import { InputError } from "../src/errors.ts";
import { stringifyJson } from "../src/files/json.ts";
import { type TypedDocument, Typer } from "../src/typer.ts";
import { readTypingDocuments } from "../src/typing/read.ts";
import { inputFiles } from "./input.ts";
import { Output, wantsJson, warn } from "./output.ts";
import { Progress } from "./progress.ts";
import type { TyperFlags } from "./types-options.ts";
import { describeTypes } from "./types-view.ts";

const PLACE = { file: "--text" };

/** `She flew to [[Lyon]].` gives the text without the brackets, and their mention. */
function markedDocument(marked: string): Document {
  const mentions: Mention[] = [];
  const text = marked.replace(/\[\[(.+?)\]\]/gs, (_, name: string, at: number) => {
    const start = at - "[[]]".length * mentions.length;
    mentions.push({ start, end: start + name.length });
    return name;
  });
  if (mentions.length === 0) throw new InputError('mark the names to type, as in "She flew to [[Lyon]]."', PLACE);
  return { text, mentions };
}

async function tagEntry(typer: Typer, entry: Entry): Promise<{ typed: TypedDocument } | { failure: FailedDocument }> {
  if ("failure" in entry) return entry;
  try {
    return { typed: withCodePoints(await typer.tag(entry.document)) };
  } catch (error) {
    return failureOf(error, entry.place, entry.document);
  }
}

export async function typesTagCommand(
  paths: string[],
  flags: TyperFlags & { text?: string[]; output?: string },
): Promise<void> {
  const marked = (flags.text ?? []).map((text) => ({ place: PLACE, document: markedDocument(text) }));
  if (paths.length + marked.length === 0 && process.stdin.isTTY)
    throw new InputError('nothing to type: name some files, or give --text "She flew to [[Lyon]]."');
  const files = inputFiles(paths, marked.length > 0);
  const output = new Output(flags.output === "-" ? undefined : flags.output, files);
  const showsTable = flags.output === undefined && !wantsJson(flags);
  const printsResults = flags.output === undefined && process.stdout.isTTY;
  async function* entries(): AsyncIterable<Entry> {
    yield* marked;
    yield* readTypingDocuments(files, { encoding: flags.encoding });
  }

  const progress = new Progress();
  let typer: Typer | undefined;
  try {
    typer = await Typer.open(flags.model, {
      encoder: flags.encoder,
      onProgress: ({ stage, fraction }) => progress.update(stage, fraction),
    });
    let count = 0;
    for await (const entry of entries()) {
      const result = await tagEntry(typer, entry);
      if ("failure" in result || printsResults) progress.clear();
      else progress.update(`${++count} documents`);
      if ("failure" in result) {
        warn(result.failure.error);
        process.exitCode = 1;
        if (showsTable) continue;
      }
      const isRead = await output.write(
        "typed" in result && showsTable
          ? describeTypes(result.typed)
          : `${stringifyJson("typed" in result ? result.typed : result.failure)}\n`,
      );
      if (!isRead) break;
    }
    await output.close();
  } finally {
    progress.stop();
    await typer?.close();
  }
}
