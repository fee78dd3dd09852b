import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { type BertConfig, OUTPUTS, type Precision } from "./bert-config.ts";
import { cachePath, ensureFile } from "./cache.ts";
import { layerLimit } from "./catalogue.ts";
import { CENTRING_TEXTS } from "./centring-texts.ts";
import { locateModel, type ModelFiles, type OnDownload, POOLING_FILE, readModelJson } from "./model-files.ts";
import { Safetensors } from "./safetensors.ts";
import { Session } from "./session.ts";
import { type Tokens, WordTokenizer } from "./tokenizer.ts";
import { meanOf, normalised, rowsOf } from "./vectors.ts";

/** Raise this when the same model and text would give another vector. Cached graphs and vectors are keyed by it. */
const CONTRACT = 1;

export interface EncoderOptions {
  precision?: Precision;
  onDownload?: OnDownload;
}

export interface TokenVectors extends Tokens {
  /** [tokens × width], from the last layer that runs. */
  last: Float32Array;
  /** The same from the third layer. A ready ONNX file has none. */
  middle?: Float32Array;
}

interface Running {
  started: Promise<[WordTokenizer, Session]>;
  users: number;
}

/** By graph. The profiles and the typer of one thread share a session. */
const RUNNING = new Map<string, Running>();

/** A transformer that turns text into vectors. Its session starts on first use, so cached vectors cost no start-up. */
export class Encoder {
  /** Names all that a vector depends on but its text: the model, its layers, precision and pooling, and the runtime. */
  readonly key: string;
  readonly #files: ModelFiles;
  readonly #graphPath: string;
  readonly #maxTokens: number;
  /** Present in models that were trained for similarity. */
  readonly #pooling: { pooling_mode_cls_token?: boolean; pooling_mode_max_tokens?: boolean } | undefined;
  #running: Running | undefined;
  #centre: Promise<Float32Array> | undefined;

  private constructor(files: ModelFiles, graphPath: string, key: string, config: BertConfig) {
    this.key = key;
    this.#files = files;
    this.#graphPath = graphPath;
    this.#maxTokens = Math.min(config.max_position_embeddings ?? 512, 512);
    this.#pooling = readModelJson(files.folder, POOLING_FILE);
  }

  /** Opens a model by hub name or folder. The first time, it downloads the model and builds its ONNX graph. */
  static async open(model: string, { precision = "int8", onDownload }: EncoderOptions = {}): Promise<Encoder> {
    const files = await locateModel(model, onDownload);
    const config = readModelJson<BertConfig>(files.folder, "config.json")!;
    const layers = Math.min(config.num_hidden_layers, layerLimit(model));
    const graphKey = createHash("sha256")
      .update(JSON.stringify([CONTRACT, files.hash, layers, precision]))
      .digest("hex")
      .slice(0, 16);
    const graphPath = files.weights.endsWith(".onnx")
      ? files.weights
      : await ensureFile(cachePath("graphs", `${graphKey}.onnx`), async (temporary) => {
          const { buildBertGraph } = await import("./bert-graph.ts");
          await writeFile(temporary, buildBertGraph(config, new Safetensors(files.weights), layers, precision));
        });
    return new Encoder(files, graphPath, `${graphKey}-${await Session.runtimeName()}`, config);
  }

  /** One vector a token, for the first `maxTokens` tokens of a text. */
  async tokenVectors(text: string, maxTokens = this.#maxTokens): Promise<TokenVectors> {
    const [tokenizer, session] = await (this.#running ??= this.#join()).started;
    const tokens = tokenizer.tokenize(text, Math.min(maxTokens, this.#maxTokens));
    const outputs = await session.run(tokens.ids);
    const [firstOutput] = outputs.values();
    return { ...tokens, last: outputs.get(OUTPUTS.last) ?? firstOutput, middle: outputs.get(OUTPUTS.middle) };
  }

  /** One vector of length 1 for the first `maxTokens` tokens of a text, pooled as the model was trained. */
  async embed(text: string, maxTokens?: number): Promise<Float32Array> {
    return this.#comparable(await this.#pool(text, maxTokens));
  }

  /** The same for some of the `count` tokens of one pass. */
  meanOfTokens(vectors: Float32Array, count: number, first: number, end: number): Promise<Float32Array> {
    return this.#comparable(meanOf(rowsOf(vectors, count).slice(first, end)));
  }

  /** The same on any runtime. */
  get graphKey(): string {
    return this.key.split("-")[0];
  }

  async #comparable(pooled: Float32Array): Promise<Float32Array> {
    if (this.#pooling) return normalised(pooled);
    const centre = await (this.#centre ??= this.#loadCentre());
    return normalised(pooled.map((value, i) => value - centre[i]));
  }

  async close(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    if (!running || --running.users > 0) return;
    RUNNING.delete(this.#runningKey);
    // A session that failed to start has been reported to whoever asked for a vector.
    await (await running.started.catch(() => undefined))?.[1].close();
  }

  /** Two models may have the same weights and differ in their tokenizers. */
  get #runningKey(): string {
    return `${this.#graphPath} ${this.#files.folder}`;
  }

  #join(): Running {
    const running = RUNNING.get(this.#runningKey) ?? {
      started: Session.open(this.#graphPath).then((session) => [new WordTokenizer(this.#files.folder), session]),
      users: 0,
    };
    running.users++;
    RUNNING.set(this.#runningKey, running);
    return running;
  }

  async #pool(text: string, maxTokens?: number): Promise<Float32Array> {
    const { ids, last } = await this.tokenVectors(text, maxTokens);
    const rows = rowsOf(last, ids.length);
    if (this.#pooling?.pooling_mode_cls_token) return rows[0].slice();
    return this.#pooling?.pooling_mode_max_tokens
      ? rows[0].map((_, i) => Math.max(...rows.map((row) => row[i])))
      : meanOf(rows);
  }

  async #loadCentre(): Promise<Float32Array> {
    const path = await ensureFile(cachePath("graphs", `${this.key}.centre.json`), async (temporary) => {
      const vectors: Float32Array[] = [];
      for (const text of CENTRING_TEXTS) vectors.push(await this.#pool(text));
      await writeFile(temporary, JSON.stringify([...meanOf(vectors)]));
    });
    return Float32Array.from(JSON.parse(await readFile(path, "utf8")) as number[]);
  }
}
