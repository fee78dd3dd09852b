import { hash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { LRUCache } from "lru-cache";
import { OUTPUTS, type Precision } from "../bert-config.ts";
import { cachePath, ensureFile } from "../cache.ts";
import { Safetensors } from "../safetensors.ts";
import { Session } from "../session.ts";
import { rowsOf } from "../vectors.ts";
import { adapted } from "./adapter.ts";
import { Heads } from "./heads.ts";
import { type Query, Sequences } from "./sequences.ts";
import type { Start } from "./start.ts";

/** Raise this when the same weights would give another graph. */
const CONTRACT = 1;
const CACHED_DESCRIPTIONS = 5000;

export interface Tuning {
  /** The safetensors file that fine-tuning wrote. */
  path: string;
  /** Whether the link head reads the mention's tokens beside `[CLS]`. */
  readsSpan: boolean;
}

const withSpan = (rows: Float32Array[], { span: [first, last] }: Query): Float32Array =>
  Float32Array.from([...rows[0], ...rows[first], ...rows[last]]);

/** A transformer that reads a mention's context and a description together. All its scores are logits. */
export class CrossEncoder {
  readonly sequences: Sequences;
  readonly heads: Heads;
  readonly #session: Session;
  readonly #tuning: Tuning | undefined;
  readonly #described = new LRUCache<string, Float32Array>({ max: CACHED_DESCRIPTIONS });

  private constructor(start: Start, tuning: Tuning | undefined, session: Session) {
    this.sequences = new Sequences(start);
    this.heads = new Heads(new Safetensors(tuning?.path ?? start.files.weights));
    this.#session = session;
    this.#tuning = tuning;
  }

  /** Without `tuning`, the model is a ready cross-encoder. The first time, this builds its ONNX graph. */
  static async open(start: Start, tuning?: Tuning, precision: Precision = "int8"): Promise<CrossEncoder> {
    const tunedHash = tuning && hash("sha256", await readFile(tuning.path));
    const key = hash("sha256", JSON.stringify([CONTRACT, start.hash, start.layers, tunedHash, precision]));
    const graph = await ensureFile(cachePath("graphs", `cross-${key.slice(0, 16)}.onnx`), async (temporary) => {
      const { buildBertGraph } = await import("../bert-graph.ts");
      const pretrained = new Safetensors(start.files.weights);
      const weights = tuning ? adapted(pretrained, new Safetensors(tuning.path)) : pretrained;
      await writeFile(temporary, buildBertGraph(start.config, weights, start.layers, precision));
    });
    return new CrossEncoder(start, tuning, await Session.open(graph));
  }

  /** How well a description fits a mention. */
  async match(text: Query, description: string): Promise<number> {
    const { ids } = this.#tuning?.readsSpan ? text : this.sequences.withMention(text);
    const rows = await this.#encode([...ids, ...this.sequences.description(description).slice(1)], ids.length);
    if (!this.#tuning) return this.heads.relevance(rows[0]);
    return this.heads.logits(this.#tuning.readsSpan ? withSpan(rows, text) : rows[0], "link")[0];
  }

  /** One for each type that the type head was trained on. */
  async types(text: Query): Promise<Float32Array> {
    return this.heads.logits(withSpan(await this.#encode(text.ids), text), "type");
  }

  /** What the context alone implies of a mention. */
  async typeVector(text: Query): Promise<Float32Array> {
    return (await this.#encode(this.sequences.masked(text)))[0];
  }

  /** The same for an entity, from its description. */
  async describe(description: string): Promise<Float32Array> {
    let vector = this.#described.get(description);
    if (!vector) {
      vector = (await this.#encode(this.sequences.description(description)))[0].slice();
      this.#described.set(description, vector);
    }
    return vector;
  }

  close(): Promise<void> {
    return this.#session.close();
  }

  /** [tokens][width] */
  async #encode(ids: number[], secondSegment?: number): Promise<Float32Array[]> {
    return rowsOf((await this.#session.run(ids, secondSegment)).get(OUTPUTS.last)!, ids.length);
  }
}
