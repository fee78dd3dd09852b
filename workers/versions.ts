import type { Logger } from "pino";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { readManifest } from "../src/kb/manifest.ts";
import { kindOf, locateKb } from "../src/sources/source.ts";
import { inCurrentFormat } from "../src/sources/upgraded.ts";
import { Supervisor } from "./supervisor.ts";

/** The versions of its KB that a worker has open: the newest, and older ones that unfinished runs name. */
export class Versions {
  newest = "";
  readonly #source: string;
  readonly #threads: number;
  readonly #log: Logger;
  readonly #open = new Map<string, Supervisor>();

  constructor(source: string, threads: number, log: Logger) {
    this.#source = source;
    this.#threads = threads;
    this.#log = log;
  }

  get(version: string): Supervisor | undefined {
    return this.#open.get(version);
  }

  /** Opens the source's current version. Asking after a pack is cheap, where a refresh of Neo4j is a whole pull. */
  async update(refresh = kindOf(this.#source) === "pack"): Promise<void> {
    const directory = await locateKb(this.#source, { refresh, onWarning: (message) => this.#log.warn(message) });
    let { version } = readManifest(directory);
    if (!this.#open.has(version)) {
      const kb = KnowledgeBase.open(await inCurrentFormat(directory));
      version = kb.manifest.version;
      this.#open.set(version, new Supervisor(kb, this.#threads, this.#log));
      this.#log.info({ version }, "opened a KB version");
    }
    this.newest = version;
  }

  /** Moves to a directory's new version, so that the old one can be removed without waiting for the next run. */
  async follow(): Promise<void> {
    // A failure is reported when a run needs the version.
    if (kindOf(this.#source) === "directory") await this.update().catch(() => {});
  }

  /** Closes every version but these. */
  async keep(versions: (string | undefined)[]): Promise<void> {
    for (const [version, supervisor] of this.#open) {
      if (versions.includes(version)) continue;
      this.#open.delete(version);
      await supervisor.close();
    }
  }
}
