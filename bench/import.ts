import { execFile, execFileSync } from "node:child_process";
import { appendFileSync, createReadStream, existsSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { readBytes } from "../src/files/bytes.ts";
import { parseJsonLine, readLines } from "../src/files/lines.ts";
import { LineWriter } from "../src/files/writer.ts";
import type { Edit } from "../src/kb/edit/edit.ts";
import type { KbCounts } from "../src/kb/manifest.ts";
import type { Entity } from "../src/kb/records.ts";
import { generateEntities, type KbSize, SIZES } from "./generated-kb.ts";
import { repeatDump } from "./repeated-dump.ts";
import { check, figure, measured, sixhop, startTable, timed } from "./report.ts";
import type { Workspace } from "./workspace.ts";

const SAMPLE = "formats/mediawiki/enwiki-1500-articles-multistream.xml.bz2";
const STREAM_BYTES = 4 << 20;

/** `import` of each data set, as a whole command. */
export async function importSpeed(workspace: Workspace): Promise<void> {
  const row = startTable("Importing", ["data", "entities", "links", "seconds"]);
  const directory = join(workspace.folder, "imported");
  for (const name of ["chess", "gan", "open"]) {
    const { result, seconds } = await timed(() => sixhop(["import", ...workspace.sources(name), "--kb", directory]));
    const { counts } = JSON.parse(result) as { counts: KbCounts };
    row(`\`${name}\``, counts.entities.toLocaleString("en-US"), counts.links.toLocaleString("en-US"), figure(seconds));
  }
  rmSync(directory, { recursive: true });
}

async function compressInStreams(path: string): Promise<void> {
  writeFileSync(`${path}.part`, "");
  for await (const input of createReadStream(path, { highWaterMark: STREAM_BYTES }) as AsyncIterable<Buffer>)
    appendFileSync(`${path}.part`, execFileSync("lbzip2", { input, maxBuffer: 2 * STREAM_BYTES }));
  renameSync(`${path}.part`, `${path}.bz2`);
}

/** `import` of a gigabyte of wikitext, against wikiextractor and against decompression alone. */
export async function wikitextSpeed(workspace: Workspace): Promise<void> {
  const [dump, tenth, kb] = ["wikitext.xml", "wikitext-tenth.xml", "imported"].map((name) =>
    join(workspace.folder, name),
  );
  const sample = join(workspace.data, SAMPLE);
  if (!existsSync(dump)) await repeatDump(sample, dump, 20);
  if (!existsSync(tenth)) await repeatDump(sample, tenth, 2);
  if (!existsSync(`${dump}.bz2`)) await compressInStreams(dump);
  const row = startTable("Importing wikitext", ["work", "MB", "seconds", "MB/s", "peak memory (MB)"]);
  const report = (
    work: string,
    path: string,
    { seconds, megabytes }: { seconds: number; megabytes?: number },
  ): number => {
    const size = statSync(path).size / 1e6;
    row(work, figure(size), figure(seconds), figure(size / seconds), megabytes ? figure(megabytes) : "");
    rmSync(kb, { recursive: true, force: true });
    return seconds;
  };
  const run = (path: string, env = {}): ReturnType<typeof measured> => measured(["import", path, "--kb", kb], env);
  const small = report("`import`, a tenth", tenth, await run(tenth));
  const plain = report("`import`", dump, await run(dump));
  check(plain <= 12 * small, "ten times the dump takes at most 12 times as long");
  const peer = await timed(() => workspace.runPeer("wikiextractor", { input: dump, output: kb }));
  if (peer.result !== undefined)
    check(report("wikiextractor", dump, peer) >= 3 * plain, "import is 3 times as fast as wikiextractor");
  const compressed = report("`import` of `.bz2`", dump, await run(`${dump}.bz2`));
  const limit = report(
    "`lbzip2 -t` alone",
    dump,
    await timed(() => promisify(execFile)("lbzip2", ["-t", `${dump}.bz2`])),
  );
  check(limit >= 0.33 * compressed, "import of bzip2 has a third of the speed of decompression");
  report("`import` of `.bz2`, no program on `PATH`", dump, await run(`${dump}.bz2`, { PATH: "" }));
}

function writeLines(path: string, values: Iterable<unknown>): string {
  const writer = new LineWriter(path);
  for (const value of values) writer.writeJson(value);
  writer.close();
  return path;
}

/** `import` of the full generated KB and of a tenth of it, from JSON Lines. */
export async function importGrowth({ folder }: Workspace): Promise<void> {
  const row = startTable("Importing a generated KB", [
    "entities",
    "links",
    "seconds",
    "processor seconds",
    "peak memory (MB)",
  ]);
  const run = async (size: KbSize): Promise<number> => {
    const [file, kb] = [
      writeLines(join(folder, "generated.jsonl"), generateEntities(size, 1)),
      join(folder, "imported"),
    ];
    const { seconds, processor, megabytes } = await measured(["import", file, "--kb", kb, "--encoder", "none"]);
    row(...[size.entities, size.links, seconds, processor, megabytes].map(figure));
    check(megabytes <= 4000, "an import stays within 4 GB");
    for (const path of [file, kb]) rmSync(path, { recursive: true });
    return processor;
  };
  const tenth = await run({ entities: SIZES.full.entities / 10, links: SIZES.full.links / 10 });
  check((await run(SIZES.full)) <= 12 * tenth, "ten times the entities take at most 12 times as long");
}

/** An update of 100 entities that the test documents name, against an import of the files with those changes. */
export async function updateSpeed(workspace: Workspace): Promise<void> {
  const entities = new Map<string, Entity>();
  for (const path of workspace.sources("open")) {
    for await (const lines of readLines(readBytes(path), path))
      for (const entity of lines.map(parseJsonLine) as Entity[]) entities.set(entity.id, entity);
  }
  const documents = await workspace.documents("open", "aida-testb");
  const gold = [...new Set(documents.flatMap(({ mentions }) => mentions!.flatMap(({ entity }) => entity ?? [])))];
  const edits = gold.slice(0, 100).map((id, i): Edit => {
    const { name, description, aliases } = entities.get(id)!;
    const links = gold.slice(100 + i, 110 + i);
    return [
      { id, delete: true },
      { id: `${id}_(new)`, name: `${name} (new)`, description, links: [id, ...links] },
      { id, description: `A team. ${description}`, links },
      { id, name: `${name} United`, aliases: [...(aliases ?? []), name.split(" ")[0]] },
    ][i % 4];
  });
  for (const { delete: isDeleted, ...fields } of edits) {
    if (isDeleted) entities.delete(fields.id);
    else entities.set(fields.id, { ...entities.get(fields.id)!, ...fields });
  }
  const [updated, fresh, ...files] = ["updated", "imported", "edits.jsonl", "edited.jsonl"].map((name) =>
    join(workspace.folder, name),
  );
  await sixhop(["import", ...workspace.sources("open"), "--kb", updated, "--discard-edits"]);
  [edits, entities.values()].forEach((values, i) => writeLines(files[i], values));
  const update = await timed(() => sixhop(["update", files[0], "--kb", updated]));
  const imported = await timed(() => sixhop(["import", files[1], "--kb", fresh]));
  startTable("100 edits of `open` (seconds)", ["`update`", "`import`"])(
    figure(update.seconds),
    figure(imported.seconds),
  );
  for (const flags of [["--explain"], ["--detect"]]) {
    const link = (kb: string): Promise<string> =>
      sixhop(["link", workspace.path("open", "aida-testb"), "--kb", kb, ...flags]);
    check((await link(updated)) === (await link(fresh)), `an updated KB links as a fresh one does, with ${flags[0]}`);
  }
  for (const path of [updated, fresh, ...files]) rmSync(path, { recursive: true });
}
