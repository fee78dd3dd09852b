import { closeSync, openSync, readSync } from "node:fs";
import { ModelError } from "./error.ts";

const MAX_HEADER_BYTES = 100 << 20;

export interface Weight {
  shape: number[];
  values: Float32Array;
}

interface HeaderEntry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** Reads single tensors of a safetensors file, so that unused layers stay on disk. */
export class Safetensors {
  readonly #path: string;
  readonly #header: Map<string, HeaderEntry>;
  readonly #dataStart: number;

  constructor(path: string) {
    this.#path = path;
    const length = Number(new DataView(this.#bytes(0, 8)).getBigUint64(0, true));
    if (length > MAX_HEADER_BYTES) throw new ModelError(`${path} is not a safetensors file`);
    this.#header = new Map(Object.entries(JSON.parse(Buffer.from(this.#bytes(8, length)).toString()) as object));
    this.#dataStart = 8 + length;
  }

  /** The tensor of the first of these names that the file has. */
  read(names: string[]): Weight {
    const entry = names.map((name) => this.#header.get(name)).find(Boolean);
    if (!entry) throw new ModelError(`${this.#path} has no weight ${names[0]}`);
    if (entry.dtype !== "F32") throw new ModelError(`${this.#path}: expected F32 weights, found ${entry.dtype}`);
    const [start, end] = entry.data_offsets;
    return { shape: entry.shape, values: new Float32Array(this.#bytes(this.#dataStart + start, end - start)) };
  }

  #bytes(position: number, length: number): ArrayBuffer {
    const bytes = new Uint8Array(length);
    const descriptor = openSync(this.#path, "r");
    try {
      if (readSync(descriptor, bytes, 0, length, position) < length) throw new ModelError(`${this.#path} is cut short`);
    } finally {
      closeSync(descriptor);
    }
    return bytes.buffer;
  }
}
