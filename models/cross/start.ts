import type { BertConfig } from "../bert-config.ts";
import { layerLimit } from "../catalogue.ts";
import { ModelError } from "../error.ts";
import { locateModel, type ModelFiles, type OnDownload, readModelJson } from "../model-files.ts";

/** Names the pretrained layers under a cross-encoder. */
export interface StartName {
  model: string;
  /** Of its files. Fine-tuned changes mean nothing to other weights. */
  hash: string;
  layers: number;
}

/** Those layers on disk. */
export interface Start extends StartName {
  files: ModelFiles;
  config: BertConfig;
}

/** Finds a model, and downloads it the first time. */
export async function locateStart(
  { model, hash, layers }: Partial<StartName> & { model: string },
  onDownload?: OnDownload,
): Promise<Start> {
  const files = await locateModel(model, onDownload);
  if (!files.weights.endsWith(".safetensors"))
    throw new ModelError(`a cross-encoder is built from model.safetensors, which ${model} lacks`);
  if (hash && hash !== files.hash)
    throw new ModelError(`${model} has changed since the cross-encoder was fine-tuned from it; train again`);
  const config = readModelJson<BertConfig>(files.folder, "config.json")!;
  const all = config.num_hidden_layers;
  if (layers && layers > all) throw new ModelError(`${model} has ${all} layers; found --layers ${layers}`);
  // By default, one more than an encoder runs: that one reads both texts.
  return { model, hash: files.hash, layers: layers ?? Math.min(all, layerLimit(model) + 1), files, config };
}
