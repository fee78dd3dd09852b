import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachePath } from "../models/cache.ts";
import type { Document } from "../src/documents/document.ts";
import { Linker } from "../src/index.ts";
import { figure, sixhop, startTable, timed } from "./report.ts";
import type { Workspace } from "./workspace.ts";

async function librarySeconds(kb: string, documents: Document[], threads: number): Promise<number> {
  const linker = await Linker.open(kb, { threads });
  const { seconds } = await timed(async () => {
    for await (const result of linker.linkAll(documents, { profile: "bsaed" }))
      if (!("mentions" in result)) throw new Error(result.error);
  });
  await linker.close();
  return seconds;
}

/** A cache folder with the models but no vectors. */
export function cacheWithoutVectors(folder: string): string {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const part of ["models", "graphs"]) symlinkSync(cachePath(part), join(folder, part), "junction");
  return folder;
}

/** `link` with `bsaed`, start-up included, through the command and the library. */
export async function linkSpeed(workspace: Workspace): Promise<void> {
  const [open, gan] = [await workspace.kb("open"), await workspace.kb("gan")];
  const articles = await workspace.documents("open", "aida-train");
  const prose = articles.map(({ text }) => text).join("\n\n");
  const sentences = (await workspace.documents("gan", "test")).flatMap(({ text }) => text.split(/(?<=[。；])/));
  const works: [label: string, kb: string, documents: Document[]][] = [
    ["one sentence, `open`", open, [{ text: "Jordan met Clinton in Washington." }]],
    [`${articles.length} articles with their spans, \`open\``, open, articles],
    ["the same as raw text", open, articles.map(({ text }) => ({ text }))],
    ["one text of 100,000 characters", open, [{ text: prose.slice(0, 100_000) }]],
    ["one text of 1,000,000 characters", open, [{ text: prose.slice(0, 1_000_000) }]],
    [
      "20,000 Chinese sentences, `gan`",
      gan,
      Array.from({ length: 20_000 }, (_, i) => ({ text: `${sentences[i % sentences.length]}${i}` })),
    ],
  ];
  const row = startTable("Linking (seconds)", [
    "work",
    "command, 1 thread",
    "command, 2 threads",
    "library, 2 threads",
    "command, 2 threads, no cached vectors",
  ]);
  const [input, output] = ["input.jsonl", "output.jsonl"].map((file) => join(workspace.folder, file));
  for (const [label, kb, documents] of works) {
    writeFileSync(input, documents.map((document) => JSON.stringify(document)).join("\n"));
    const command = async (threads: number, env?: Record<string, string>): Promise<number> =>
      (
        await timed(() =>
          sixhop(["link", input, "--profile", "bsaed", "--kb", kb, "--threads", String(threads), "-o", output], env),
        )
      ).seconds;
    await command(2);
    const warm = [await command(1), await command(2), await librarySeconds(kb, documents, 2)];
    const cold = await command(2, { SIXHOP_CACHE: cacheWithoutVectors(join(workspace.folder, "cache")) });
    row(label, ...[...warm, cold].map(figure));
  }
}
