import { setTimeout } from "node:timers/promises";
import type { FastifyReply } from "fastify";
import type { Logger } from "pino";
import { messageOf } from "../src/errors.ts";
import type { OnProgress } from "../src/kb/build/report.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { readManifest } from "../src/kb/manifest.ts";
import { Pipeline } from "../src/linking/pipeline.ts";
import { locateKb } from "../src/sources/source.ts";
import { inCurrentFormat } from "../src/sources/upgraded.ts";
import { onceOver } from "./connections.ts";
import { HttpError } from "./errors.ts";
import type { Settings } from "./settings.ts";
import { type Version, Visit, versionOf } from "./version.ts";

const GONE = new HttpError(499, "the client has gone");
const POLL_MS = 1000;
/** Further threads start when they are needed. */
const WARM_THREADS = 2;

/** The KB that the server answers from. It moves to each new version, and closes the old when its requests are done. */
export class Service {
  readonly settings: Settings;
  /** How many documents it has linked. */
  linked = 0;
  readonly #log: Logger;
  readonly #stopping = new AbortController();
  readonly #retiring = new Set<Promise<void>>();
  #current: { version: Version; visits: Set<Promise<unknown>> } | undefined;
  #following: Promise<void> | undefined;

  constructor(settings: Settings, log: Logger) {
    this.settings = settings;
    this.#log = log;
  }

  /** The KB's version, once it can link. */
  get version(): string | undefined {
    return this.#current?.version.kb.manifest.version;
  }

  async open(source: string, onProgress?: OnProgress): Promise<void> {
    const { refresh } = this.settings;
    const directory = await locateKb(source, { refresh, onProgress, onWarning: (message) => this.#log.warn(message) });
    await this.#load(directory, onProgress);
    this.#following = this.#follow(directory);
  }

  /** Does one request's work. */
  async visit<T>(reply: FastifyReply, work: (visit: Visit) => T | Promise<T>): Promise<T> {
    if (!this.#current) throw new HttpError(503, "the KB is not loaded yet");
    const { version, visits } = this.#current;
    const hungUp = new AbortController();
    onceOver(reply, () => hungUp.abort(GONE));
    const visit = new Visit(version, this.settings, hungUp.signal);
    const working = (async () => work(visit))();
    visits.add(working);
    try {
      return await working;
    } finally {
      visits.delete(working);
      this.linked += visit.linked;
    }
  }

  async close(): Promise<void> {
    this.#stopping.abort();
    await this.#following;
    this.#retire();
    await Promise.all(this.#retiring);
  }

  async #load(directory: string, onProgress?: OnProgress): Promise<void> {
    const { profile, threads } = this.settings;
    const version = versionOf(KnowledgeBase.open(await inCurrentFormat(directory, onProgress)), threads);
    try {
      if (onProgress) await download(version.kb, this.settings, onProgress);
      const warm = Array.from({ length: Math.min(threads, WARM_THREADS) }, () => version.linker.link("", { profile }));
      await Promise.all(warm);
    } catch (error) {
      await version.linker.close();
      throw error;
    }
    this.#retire();
    this.#current = { version, visits: new Set() };
    this.#log.info({ version: this.version }, "opened a KB version");
  }

  #retire(): void {
    if (!this.#current) return;
    const { version, visits } = this.#current;
    this.#current = undefined;
    const retired = Promise.allSettled(visits)
      .then(() => version.linker.close())
      .catch((error: unknown) => this.#log.warn(messageOf(error)))
      .finally(() => this.#retiring.delete(retired));
    this.#retiring.add(retired);
  }

  async #follow(directory: string): Promise<void> {
    const { signal } = this.#stopping;
    let fault: string | undefined;
    while (await setTimeout(POLL_MS, true, { signal }).catch(() => false)) {
      try {
        if (readManifest(directory).version !== this.version) await this.#load(directory);
        fault = undefined;
      } catch (error) {
        if (fault !== messageOf(error)) this.#log.warn({ version: this.version }, `staying: ${messageOf(error)}`);
        fault = messageOf(error);
      }
    }
  }
}

/** A thread would get the profile's models too, but could not show how far it is. */
async function download(kb: KnowledgeBase, { profile }: Settings, onProgress: OnProgress): Promise<void> {
  const pipeline = new Pipeline(kb, {
    onDownload: (model, fraction) => onProgress({ stage: `downloading ${model}`, fraction }),
  });
  await pipeline.prepare({ profile }).finally(() => pipeline.close());
}
