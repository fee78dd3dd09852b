/** The fields that we read of a model's `config.json`. */
export interface BertConfig {
  model_type: string;
  hidden_act: string;
  position_embedding_type?: string;
  num_hidden_layers: number;
  num_attention_heads: number;
  max_position_embeddings?: number;
  layer_norm_eps?: number;
}

/** Of the matrix products. `int8` is about twice as fast. */
export type Precision = "int8" | "float32";

/** The further inputs of a graph that starts at a later layer, or gives only some tokens' vectors. */
export const INPUTS = { hidden: "hidden_state", places: "places" } as const;

/** The outputs of a graph that we build. Exported graphs give the last by the same name. */
export const OUTPUTS = { last: "last_hidden_state", middle: "middle_hidden_state" } as const;

/** The names under which checkpoints keep one of BERT's weights, today's first. */
export function spellingsOf(name: string): string[] {
  const oldName = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
  return [name, `bert.${name}`, oldName, `bert.${oldName}`];
}
