import { exec } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { importFiles } from "../importers/index.ts";
import type { Document } from "../src/documents/document.ts";
import { readDocuments } from "../src/documents/read.ts";
import { buildKb } from "../src/kb/build/build.ts";
import { stageAll } from "../src/kb/build/source.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { findManifest } from "../src/kb/manifest.ts";
import type { Entity, KbRecord } from "../src/kb/records.ts";
import { generateEntities, SIZES } from "./generated-kb.ts";
import { strippedEntities } from "./shipped/derived-kbs.ts";

const SEED = 1;

function* recordsOf(entities: Iterable<Entity>): Iterable<KbRecord> {
  for (const entity of entities) yield { kind: "entity", entity };
}

/** The data folder, and the KBs made from it. Those are kept, so that a stopped run goes on where it was. */
export class Workspace {
  readonly data: string;
  readonly folder: string;
  readonly #peers: Map<string, string>;

  /** Each of `peers` is `NAME=COMMAND`. */
  constructor(data: string, folder: string, peers: string[]) {
    this.#peers = new Map(peers.map((peer) => peer.split(/=(.*)/s, 2) as [string, string]));
    this.data = data;
    this.folder = folder;
    mkdirSync(folder, { recursive: true });
  }

  /** The dump or entity files of a data set. */
  sources(name: string): string[] {
    const files = readdirSync(join(this.data, name)).filter((file) => /^(entities|pages-articles|kb\.json)/.test(file));
    return files.sort().map((file) => join(this.data, name, file));
  }

  /** The KB directory of a data set or of a generated size, built the first time. */
  async kb(name: string): Promise<string> {
    const directory = join(this.folder, name);
    if (findManifest(directory)) return directory;
    console.error(`building the KB ${name}`);
    if (Object.hasOwn(SIZES, name)) return this.kbOf(name, generateEntities(SIZES[name], SEED), "en");
    if (name === "stripped")
      return KnowledgeBase.using(await this.kb("open"), (open) => this.kbOf(name, strippedEntities(open), "en"));
    await importFiles(this.sources(name), directory);
    return directory;
  }

  /** Builds a KB anew. With a language, it has that language's encoder, and else none. */
  async kbOf(name: string, entities: Iterable<Entity>, language?: string): Promise<string> {
    const directory = join(this.folder, name);
    await buildKb({ stage: stageAll([recordsOf(entities)]) }, directory, {
      language,
      encoder: language ? undefined : "none",
    });
    return directory;
  }

  /** Runs a peer's command line, with `{NAME}` in it replaced by each path. Gives its output, or nothing if it has none. */
  async runPeer(name: string, paths: Record<string, string> = {}): Promise<string | undefined> {
    const command = this.#peers.get(name)?.replace(/\{(\w+)\}/g, (_, key: string) => JSON.stringify(paths[key]));
    if (command === undefined) console.error(`not compared with ${name}: give --peer "${name}=COMMAND"`);
    return command && (await promisify(exec)(command, { maxBuffer: 1 << 30 })).stdout;
  }

  path(name: string, file: string): string {
    const path = join(this.data, name, `${file}.jsonl.gz`);
    // CCKS files have their own names.
    return existsSync(path) ? path : join(this.data, name, `${file}.json.gz`);
  }

  async documents(name: string, file: string): Promise<Document[]> {
    const documents: Document[] = [];
    for await (const entry of readDocuments([this.path(name, file)])) {
      if ("failure" in entry) throw new Error(entry.failure.error);
      documents.push(entry.document);
    }
    return documents;
  }
}
