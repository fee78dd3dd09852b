import type { LinkedDocument } from "./documents/document.ts";
import { InputError } from "./errors.ts";
import { type Omission, Omissions } from "./kb/build/report.ts";
import { readManifest } from "./kb/manifest.ts";
import { addressFor } from "./neo4j/address.ts";
import { type DocumentRow, documentRow } from "./neo4j/document-row.ts";
import { RECORD_MODES, type RecordMode } from "./neo4j/record-modes.ts";
import { RunWriter } from "./neo4j/run-writer.ts";
import { locateKb } from "./sources/source.ts";

/** About the nodes and relationships of one transaction. */
const BATCH_WEIGHT = 10_000;
const MAX_DELAY_MS = 2000;

export interface RecorderOptions {
  /** The default is the KB's own URL if it has one, else NEO4J_URI. */
  neo4j?: string;
  /** The default is `default`. */
  run?: string;
  /** The default is `links`. For `graph`, link with `explain`. */
  record?: RecordMode;
}

/**
 * Records linked documents in Neo4j, attached to the KB's own nodes.
 *
 * @example
 * const recorder = await Recorder.open("kb", { run: "news", record: "graph" });
 * await recorder.add(await linker.link({ id: "d1", text }, { explain: true }));
 * await recorder.close();
 */
export class Recorder {
  readonly #writer: RunWriter;
  readonly #mode: RecordMode;
  readonly #omissions = new Omissions();
  readonly #pending: DocumentRow[] = [];
  #weight = 0;
  #timer: NodeJS.Timeout | undefined;
  #writing = Promise.resolve();

  private constructor(writer: RunWriter, mode: RecordMode) {
    this.#writer = writer;
    this.#mode = mode;
  }

  static async open(kb: string, { neo4j, run = "default", record = "links" }: RecorderOptions = {}): Promise<Recorder> {
    if (!RECORD_MODES.includes(record)) throw new InputError(`record: expected links or graph, found "${record}"`);
    const directory = await locateKb(kb);
    const manifest = readManifest(directory);
    return new Recorder(await RunWriter.open(addressFor(kb, neo4j, manifest), run, { directory, manifest }), record);
  }

  /** Takes a document, to be written with others. It resolves when there is room for more. */
  async add(linked: LinkedDocument): Promise<void> {
    const row = documentRow(linked, this.#mode);
    this.#pending.push(row);
    this.#weight += 2 + row.links.length + 4 * row.candidates.length + 3 * row.mentions.length;
    this.#weight += (row.text?.length ?? 0) / 500;
    if (this.#weight >= BATCH_WEIGHT) return this.#flush();
    // A failure is thrown by a later call.
    this.#timer ??= setTimeout(() => void this.#flush().catch(() => {}), MAX_DELAY_MS);
  }

  /** Writes the rest. Gives what could not be recorded, such as links to entities that Neo4j lacks. */
  async close(): Promise<Omission[]> {
    try {
      await this.#flush();
      await this.#writing;
      return this.#omissions.list();
    } finally {
      await this.#writer.close();
    }
  }

  /** Queues a write, and gives the one before it. */
  #flush(): Promise<void> {
    clearTimeout(this.#timer);
    [this.#timer, this.#weight] = [undefined, 0];
    const [rows, previous] = [this.#pending.splice(0), this.#writing];
    this.#writing = previous.then(async () => {
      if (rows.length > 0) this.#omissions.merge(await this.#writer.write(rows));
    });
    this.#writing.catch(() => {});
    return previous;
  }
}
