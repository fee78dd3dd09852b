// A job is a folder with all that finetune.py needs, so it runs as well on another machine.
import { hash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { spellingsOf } from "../bert-config.ts";
import { checkArchitecture } from "../bert-graph.ts";
import { cachePath } from "../cache.ts";
import { MAX_TOKENS, type Query } from "../cross/sequences.ts";
import type { Start } from "../cross/start.ts";
import { ModelError } from "../error.ts";
import { readModelJson } from "../model-files.ts";
import { Safetensors, serialiseTensors, type Weight } from "../safetensors.ts";
import { rowsOf } from "../vectors.ts";

export const SCRIPT_FILE = "finetune.py";
export const START_FILE = "start.safetensors";
export const TUNED_FILE = "tuned.safetensors";
export const [JOB_FILE, RESULT_FILE] = ["job.json", "result.json"];

/** Raise this when the script would make something else of the same job. */
const JOB_FORMAT = 1;

export interface LinkExample extends Query {
  masked?: number[];
  /** Places in `entities`. Null where no entity is right. */
  gold: number | null;
  /** Each with its odds of being drawn as a negative. */
  rivals: [entity: number, odds: number][];
}

export interface Job {
  seed: number;
  epochs: number;
  /** Mentions a step. */
  batch: number;
  rate: number;
  /** Of the change to each matrix. */
  rank: number;
  negatives: number;
  fgm: boolean;
  /** How many layers stay as they are, and read the text and the description apart. */
  frozen: number;
  readsSpan: boolean;
  /** Whether to train MFF's type attention. */
  attends: boolean;
  typeCount: number;
  /** The descriptions' token ids. */
  entities: number[][];
  links: LinkExample[];
  types: (Query & { types: number[] })[];
  /** To score at the end: against `options`, or else by the type head. */
  checks: (Query & { masked?: number[]; options?: number[] })[];
}

export interface JobResult {
  key: string;
  /** What it ran on. */
  device: string;
  checks: Partial<Record<"match" | "type" | "types", number[]>>[];
}

function layerWeightNames(layer: number): string[] {
  const attention = ["self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"];
  return [...attention.map((part) => `attention.${part}`), "intermediate.dense", "output.dense", "output.LayerNorm"]
    .map((part) => `encoder.layer.${layer}.${part}`)
    .flatMap((name) => [`${name}.weight`, `${name}.bias`]);
}

/** The pretrained weights, cut down to the layers, words and positions in use. */
function startingWeights(start: Start, { entities, links, types, checks }: Job): Buffer {
  const file = new Safetensors(start.files.weights);
  const used = new Set<number>();
  for (const ids of entities) for (const id of ids) used.add(id);
  for (const example of [...links, ...types, ...checks])
    for (const id of [...example.ids, ...(("masked" in example && example.masked) || [])]) used.add(id);
  const vocabulary = Int32Array.from(used).sort();
  const someRows = (name: string, places: number[]): [string, Weight] => {
    const { shape, values } = file.read(spellingsOf(name));
    const rows = rowsOf(values, shape[0]);
    const kept = new Float32Array(places.length * shape[1]);
    for (const [i, place] of places.entries()) kept.set(rows[place], i * shape[1]);
    return [name, { shape: [places.length, shape[1]], values: kept }];
  };
  const whole = [
    ...["token_type_embeddings.weight", "LayerNorm.weight", "LayerNorm.bias"].map((name) => `embeddings.${name}`),
    ...Array.from({ length: start.layers }, (_, layer) => layerWeightNames(layer)).flat(),
  ];
  return serialiseTensors(
    new Map<string, { shape: number[]; values: Float32Array | Int32Array }>([
      ["vocabulary", { shape: [vocabulary.length], values: vocabulary }],
      someRows("embeddings.word_embeddings.weight", [...vocabulary]),
      someRows("embeddings.position_embeddings.weight", [...Array(MAX_TOKENS).keys()]),
      ...whole.map((name): [string, Weight] => [name, file.read(spellingsOf(name))]),
    ]),
  );
}

/** Undefined until the job has been run. */
export function readResult(folder: string): JobResult | undefined {
  const result = readModelJson<JobResult>(folder, RESULT_FILE);
  if (result && !existsSync(join(folder, TUNED_FILE)))
    throw new ModelError(`${folder} has ${RESULT_FILE} but no ${TUNED_FILE}; copy both from where the job ran`);
  return result;
}

/** Writes a job, unless the folder has it already. The default folder is named by the job, so that a rerun resumes. */
export function writeJob(job: Job, start: Start, given?: string): string {
  const { config, layers } = start;
  checkArchitecture(config);
  const content = { layers, heads: config.num_attention_heads, epsilon: config.layer_norm_eps ?? 1e-12, ...job };
  const key = hash("sha256", JSON.stringify([JOB_FORMAT, start.hash, content])).slice(0, 16);
  const folder = given ?? cachePath("jobs", key);
  const held = (readResult(folder) ?? readModelJson<{ key?: string }>(folder, JOB_FILE))?.key;
  if (held === key) return folder;
  if (given && existsSync(given) && readdirSync(given).length > 0) {
    const what = held ? "a job for other documents, entities or options" : "other files";
    throw new ModelError(`${given} holds ${what}; give --job a new or empty folder`);
  }
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, START_FILE), startingWeights(start, job));
  copyFileSync(createRequire(import.meta.url).resolve("#finetune"), join(folder, SCRIPT_FILE));
  // Last, as it says that the job is whole.
  writeFileSync(join(folder, JOB_FILE), JSON.stringify({ key, ...content }));
  return folder;
}
