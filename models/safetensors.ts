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

  has(name: string): boolean {
    return this.#header.has(name);
  }

  /** The tensor of the first of these names that the file has. */
  read(names: string[]): Weight {
    const entry = names.map((name) => this.#header.get(name)).find(Boolean);
    if (!entry) throw new ModelError(`${this.#path} has no weight ${names[0]}`);
    const { dtype, shape, data_offsets: offsets } = entry;
    if (dtype !== "F32" && dtype !== "F16")
      throw new ModelError(`${this.#path}: expected F32 or F16 weights, found ${dtype}`);
    const bytes = this.#bytes(this.#dataStart + offsets[0], offsets[1] - offsets[0]);
    return {
      shape,
      values: dtype === "F32" ? new Float32Array(bytes) : new Float32Array(new Float16Array(bytes)),
    };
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

/** The content of a safetensors file. Floats are written in half precision. */
export function serialiseTensors(tensors: Map<string, { shape: number[]; values: Float32Array | Int32Array }>): Buffer {
  const header: Record<string, HeaderEntry> = {};
  let end = 0;
  const bodies = Array.from(tensors, ([name, { shape, values }]) => {
    const isWhole = values instanceof Int32Array;
    const data = isWhole ? values : new Float16Array(values);
    header[name] = { dtype: isWhole ? "I32" : "F16", shape, data_offsets: [end, (end += data.byteLength)] };
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  });
  const json = JSON.stringify(header);
  const head = Buffer.from(json.padEnd(Math.ceil(json.length / 8) * 8));
  return Buffer.concat([new Uint8Array(BigUint64Array.of(BigInt(head.length)).buffer), head, ...bodies]);
}
