import { readFile } from "node:fs/promises";
import { isMainThread } from "node:worker_threads";
import type * as Ort from "onnxruntime-web";
import { ModelError } from "./error.ts";

// A variable, so that the package compiles without its optional dependency.
const NATIVE_RUNTIME = "onnxruntime-node";

interface Runtime {
  ort: typeof Ort;
  name: "native" | "web";
}

/** Inputs beside the tokens, by name. */
export type Inputs = Record<string, { data: Float32Array | Int32Array; dims: number[] }>;

let runtime: Promise<Runtime> | undefined;

async function importRuntime(): Promise<Runtime> {
  try {
    return { ort: (await import(NATIVE_RUNTIME)) as typeof Ort, name: "native" };
  } catch {
    if (isMainThread) {
      process.emitWarning(
        `the encoder runs three times as fast after "npm install --ignore-scripts ${NATIVE_RUNTIME}"`,
        "sixhop",
      );
    }
    const ort = await import("onnxruntime-web");
    ort.env.wasm.numThreads = 1;
    return { ort, name: "web" };
  }
}

/** An ONNX encoder on one thread: the pool is the only parallelism. */
export class Session {
  readonly #runtime: Runtime;
  readonly #session: Ort.InferenceSession;

  private constructor(loaded: Runtime, session: Ort.InferenceSession) {
    this.#runtime = loaded;
    this.#session = session;
  }

  /** Which build of onnxruntime runs the models. The two round differently. */
  static async runtimeName(): Promise<string> {
    return (await (runtime ??= importRuntime())).name;
  }

  static async open(path: string): Promise<Session> {
    const loaded = await (runtime ??= importRuntime());
    const { InferenceSession } = loaded.ort;
    const options = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 3 } as const;
    try {
      const session =
        loaded.name === "native"
          ? InferenceSession.create(path, options)
          : InferenceSession.create(await readFile(path), options);
      return new Session(loaded, await session);
    } catch (error) {
      throw new ModelError(`cannot load ${path}: ${(error as Error).message}`);
    }
  }

  /**
   * Runs one sequence, and gives every output by name. Dynamic int8 scales would make a batch's rows depend on each other.
   * The tokens from `secondSegment` on are the second text of a pair.
   */
  async run(ids: number[], secondSegment = ids.length, others: Inputs = {}): Promise<Map<string, Float32Array>> {
    const { Tensor } = this.#runtime.ort;
    const feeds = this.#session.inputMetadata.map((input): [string, Ort.Tensor] => {
      if (input.name in others) return [input.name, new Tensor(others[input.name].data, others[input.name].dims)];
      const isSet = (place: number): boolean => input.name === "attention_mask" || place >= secondSegment;
      const values = input.name === "input_ids" ? ids : ids.map((_, place) => Number(isSet(place)));
      const data =
        input.isTensor && input.type === "int32" ? Int32Array.from(values) : BigInt64Array.from(values, BigInt);
      return [input.name, new Tensor(data, [1, ids.length])];
    });
    const outputs = await this.#session.run(Object.fromEntries(feeds));
    return new Map(this.#session.outputNames.map((name) => [name, outputs[name].data as Float32Array]));
  }

  close(): Promise<void> {
    return this.#session.release();
  }
}
