import onnxProto, { type onnx as Onnx } from "onnx-proto";

const { onnx } = onnxProto;
const { FLOAT, INT8, INT32 } = onnx.TensorProto.DataType;
const { AttributeType } = onnx.AttributeProto;

export const MICROSOFT = "com.microsoft";

interface NodeOptions {
  domain?: string;
  integers?: Record<string, number>;
  floats?: Record<string, number>;
  /** For an operator that must be given more outputs than the first. */
  outputCount?: number;
}

/** Assembles an ONNX model. Values are passed around by their names. */
export class OnnxGraph {
  readonly #graph = { name: "sixhop", node: [], initializer: [], input: [], output: [] } as Required<
    Pick<Onnx.GraphProto, "name" | "node" | "initializer" | "input" | "output">
  >;
  #valueCount = 0;

  /** Declares an input. The default is 32-bit integers, [1, tokens]. A dimension with a name may have any size. */
  input(name: string, dims: (number | string)[] = [1, "tokens"], isFloat = false): string {
    const shape = { dim: dims.map((size) => (typeof size === "number" ? { dimValue: size } : { dimParam: size })) };
    this.#graph.input.push({ name, type: { tensorType: { elemType: isFloat ? FLOAT : INT32, shape } } });
    return name;
  }

  output(name: string, value: string): void {
    this.#graph.node.push({ opType: "Identity", input: [value], output: [name] });
    this.#graph.output.push({ name, type: { tensorType: { elemType: FLOAT } } });
  }

  constant(values: Float32Array | Int8Array, dims: number[]): string {
    const name = this.#newName();
    const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.#graph.initializer.push({ name, dims, rawData, dataType: values instanceof Int8Array ? INT8 : FLOAT });
    return name;
  }

  /** Adds an operator, and gives its first output. */
  node(
    opType: string,
    input: string[],
    { domain, integers = {}, floats = {}, outputCount = 1 }: NodeOptions = {},
  ): string {
    const output = Array.from({ length: outputCount }, () => this.#newName());
    const attribute = [
      ...Object.entries(integers).map(([name, i]) => ({ name, i, type: AttributeType.INT })),
      ...Object.entries(floats).map(([name, f]) => ({ name, f, type: AttributeType.FLOAT })),
    ];
    this.#graph.node.push({ opType, domain, input, output, attribute });
    return output[0];
  }

  encode(): Uint8Array {
    const opsetImport = [{ version: 17 }, { domain: MICROSOFT, version: 1 }];
    return onnx.ModelProto.encode({ irVersion: 8, opsetImport, graph: this.#graph }).finish();
  }

  #newName(): string {
    return `v${this.#valueCount++}`;
  }
}
