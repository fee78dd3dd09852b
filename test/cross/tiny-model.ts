import { dirname } from "node:path";
import { seededRandom } from "../../models/random.ts";
import { serialiseTensors } from "../../models/safetensors.ts";
import { file } from "../support/fixtures.ts";

const [WIDTH, INNER, LAYERS, POSITIONS] = [32, 64, 2, 200];
const SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"];

function tokenizerOf(words) {
  const [cls, sep] = ["[CLS]", "[SEP]"].map((id) => ({ SpecialToken: { id, type_id: 0 } }));
  return {
    added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true })),
    normalizer: { type: "BertNormalizer", handle_chinese_chars: true, lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "TemplateProcessing", single: [cls, { Sequence: { id: "A", type_id: 0 } }, sep], pair: [] },
    decoder: null,
    model: { type: "WordPiece", unk_token: "[UNK]", vocab: Object.fromEntries(words.map((word, id) => [word, id])) },
  };
}

/** The folder of a small BERT with random weights, which knows each character and Latin word of a text. */
export function tinyModel(text) {
  const words = [...SPECIAL, ...new Set(text.toLowerCase().match(/[a-z0-9]+|\S/gu))];
  const random = seededRandom(1);
  const tensors = new Map();
  const put = (name, shape, range, middle = 0) => {
    const length = shape.reduce((a, b) => a * b);
    tensors.set(name, { shape, values: Float32Array.from({ length }, () => middle + range * (2 * random() - 1)) });
  };
  const norm = (name) => {
    put(`${name}.LayerNorm.weight`, [WIDTH], 0.05, 1);
    put(`${name}.LayerNorm.bias`, [WIDTH], 0.05);
  };
  const linear = (name, outs, ins, gain = 1) => {
    put(`${name}.weight`, [outs, ins], gain / Math.sqrt(ins));
    put(`${name}.bias`, [outs], 0.05);
  };
  put("embeddings.word_embeddings.weight", [words.length, WIDTH], 1);
  put("embeddings.position_embeddings.weight", [POSITIONS, WIDTH], 0.1);
  put("embeddings.token_type_embeddings.weight", [2, WIDTH], 0.1);
  norm("embeddings");
  for (let layer = 0; layer < LAYERS; layer++) {
    const name = `encoder.layer.${layer}`;
    for (const part of ["self.query", "self.key"]) linear(`${name}.attention.${part}`, WIDTH, WIDTH);
    // Larger, so that [CLS] tells texts apart from the start, as in a pretrained model.
    for (const part of ["self.value", "output.dense"]) linear(`${name}.attention.${part}`, WIDTH, WIDTH, 3);
    linear(`${name}.intermediate.dense`, INNER, WIDTH);
    linear(`${name}.output.dense`, WIDTH, INNER);
    for (const part of ["attention.output", "output"]) norm(`${name}.${part}`);
  }
  const folder = dirname(file("model.safetensors", serialiseTensors(tensors)));
  const config = {
    model_type: "bert",
    hidden_act: "gelu",
    num_hidden_layers: LAYERS,
    num_attention_heads: 2,
    max_position_embeddings: POSITIONS,
  };
  file("config.json", JSON.stringify(config), folder);
  file("tokenizer.json", JSON.stringify(tokenizerOf(words)), folder);
  return folder;
}
