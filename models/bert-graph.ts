import type { BertConfig, Precision } from "./bert-config.ts";
import { INPUTS, OUTPUTS, spellingsOf } from "./bert-config.ts";
import { ModelError } from "./error.ts";
import { MICROSOFT, OnnxGraph } from "./onnx-graph.ts";
import type { Safetensors, Weight } from "./safetensors.ts";

const MIDDLE_LAYER = 3;
// Seven bits: with eight, the AVX2 multiply-add saturates.
const MAX_QUANTUM = 63;

export function checkArchitecture({ model_type, hidden_act, position_embedding_type = "absolute" }: BertConfig): void {
  const settings = [
    ["architecture", "bert", model_type],
    ["activation", "gelu", hidden_act],
    ["position embedding", "absolute", position_embedding_type],
  ];
  for (const [setting, expected, found] of settings) {
    if (found !== expected)
      throw new ModelError(`the encoder's ${setting} is ${found}; expected ${expected}, or a model with an ONNX file`);
  }
}

/** Multiplies by a PyTorch linear layer's weight, which is [out, in]; ONNX wants [in, out]. */
function product(
  graph: OnnxGraph,
  input: string,
  { shape: [outs, ins], values }: Weight,
  precision: Precision,
): string {
  const matrix = precision === "int8" ? new Int8Array(values.length) : new Float32Array(values.length);
  const scales = new Float32Array(outs);
  for (let out = 0; out < outs; out++) {
    const row = values.subarray(out * ins, (out + 1) * ins);
    scales[out] = row.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / MAX_QUANTUM || 1;
    for (let i = 0; i < ins; i++)
      matrix[i * outs + out] = precision === "int8" ? Math.round(row[i] / scales[out]) : row[i];
  }
  const weight = graph.constant(matrix, [ins, outs]);
  if (precision === "float32") return graph.node("MatMul", [input, weight]);
  return graph.node("DynamicQuantizeMatMul", [input, weight, graph.constant(scales, [outs])], { domain: MICROSOFT });
}

export interface GraphCut {
  /** Above 0, the graph starts at this layer, and takes the output of the one before. */
  firstLayer?: number;
  /** Whether the last layer works out only the tokens that an input names. */
  takesPlaces?: boolean;
}

/** The ONNX graph of a BERT encoder's first `layers` layers, on onnxruntime's fused operators. One sequence a call. */
export function buildBertGraph(
  config: BertConfig,
  weights: Pick<Safetensors, "read">,
  layers: number,
  precision: Precision,
  { firstLayer = 0, takesPlaces = false }: GraphCut = {},
): Uint8Array {
  checkArchitecture(config);
  const graph = new OnnxGraph();
  const read = (name: string): Weight => weights.read(spellingsOf(name));
  const constant = (name: string): string => {
    const { values, shape } = read(name);
    return graph.constant(values, shape);
  };
  const linear = (input: string, name: string): string => product(graph, input, read(`${name}.weight`), precision);
  const norm = (name: string): string[] => [constant(`${name}.LayerNorm.weight`), constant(`${name}.LayerNorm.bias`)];
  const normOptions = { domain: MICROSOFT, floats: { epsilon: config.layer_norm_eps ?? 1e-12 } };
  const projectAndAdd = (input: string, residual: string, name: string): string =>
    graph.node(
      "SkipLayerNormalization",
      [linear(input, `${name}.dense`), residual, ...norm(name), constant(`${name}.dense.bias`)],
      normOptions,
    );

  function embed(): string {
    const tables = ["word", "position", "token_type"].map((table) => constant(`embeddings.${table}_embeddings.weight`));
    const inputs = [graph.input("input_ids"), graph.input("token_type_ids")];
    return graph.node("EmbedLayerNormalization", [...inputs, ...tables, ...norm("embeddings")], {
      ...normOptions,
      outputCount: 2,
    });
  }

  const [width] = read("embeddings.LayerNorm.weight").shape;
  // [1, tokens, width], here and after each layer
  let hidden = firstLayer > 0 ? graph.input(INPUTS.hidden, [1, "tokens", width], true) : embed();
  for (let layer = firstLayer; layer < layers; layer++) {
    const wanted =
      takesPlaces && layer === layers - 1
        ? graph.node("Gather", [hidden, graph.input(INPUTS.places, ["places"])], { integers: { axis: 1 } })
        : hidden;
    const name = `encoder.layer.${layer}`;
    const projections = ["query", "key", "value"].map((part) => `${name}.attention.self.${part}`);
    const biases = Float32Array.from(projections.flatMap((projection) => [...read(`${projection}.bias`).values]));
    const attended = graph.node(
      "MultiHeadAttention",
      [
        ...projections.map((projection, i) => linear(i === 0 ? wanted : hidden, projection)),
        graph.constant(biases, [biases.length]),
      ],
      { domain: MICROSOFT, integers: { num_heads: config.num_attention_heads } },
    );
    hidden = projectAndAdd(attended, wanted, `${name}.attention.output`);
    const widened = [linear(hidden, `${name}.intermediate.dense`), constant(`${name}.intermediate.dense.bias`)];
    hidden = projectAndAdd(graph.node("BiasGelu", widened, { domain: MICROSOFT }), hidden, `${name}.output`);
    if (!takesPlaces && layer + 1 === Math.min(MIDDLE_LAYER, layers)) graph.output(OUTPUTS.middle, hidden);
  }
  graph.output(OUTPUTS.last, hidden);
  return graph.encode();
}
