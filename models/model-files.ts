import { createHash } from "node:crypto";
import { createReadStream, existsSync, readFileSync, statSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cachePath, ensureFile } from "./cache.ts";
import { isFolder } from "./catalogue.ts";
import { ModelError } from "./error.ts";

export const POOLING_FILE = "1_Pooling/config.json";

const REQUIRED_FILES = ["config.json", "tokenizer.json"];
const OPTIONAL_FILES = ["tokenizer_config.json", POOLING_FILE];
/** In order of preference. A graph that we build can stop at any layer, and a ready one cannot. */
const WEIGHT_FILES = ["model.safetensors", "onnx/model.onnx", "model.onnx"];

export type OnDownload = (model: string, fraction: number) => void;

/** A model on disk. */
export interface ModelFiles {
  folder: string;
  weights: string;
  /** Of the weights, the tokenizer and the settings together. */
  hash: string;
}

const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

/** The files to use of those that a model has, with its weights last. */
function selectFiles(model: string, has: (file: string) => boolean): string[] {
  const weights = WEIGHT_FILES.find(has);
  const missing = weights ? REQUIRED_FILES.find((file) => !has(file)) : WEIGHT_FILES.join(" or ");
  if (missing) throw new ModelError(`the encoder ${model} has no ${missing}`);
  return [...REQUIRED_FILES, ...OPTIONAL_FILES.filter(has), weights!];
}

async function download(model: string, onDownload?: OnDownload): Promise<string> {
  const folder = cachePath("models", model);
  await ensureFile(join(folder, "downloaded"), async (marker) => {
    const { downloadHubFile, listHubFiles } = await import("./hub.ts");
    const listing = new Map((await listHubFiles(model)).map((file) => [file.path, file]));
    for (const path of selectFiles(model, (file) => listing.has(file))) {
      const file = listing.get(path)!;
      const onBytes = (bytes: number): void => {
        if (WEIGHT_FILES.includes(path)) onDownload?.(model, bytes / file.size);
      };
      await ensureFile(join(folder, path), (temporary) => downloadHubFile(model, file, temporary, onBytes));
    }
    await writeFile(marker, "");
  });
  return folder;
}

/** Hashes files once for each state of them, as reading 400 MB would slow every start. */
async function hashFiles(paths: string[]): Promise<string> {
  const state = paths.map((path) => [path, statSync(path).size, statSync(path).mtimeMs]);
  const note = await ensureFile(cachePath("hashes", sha256(JSON.stringify(state))), async (temporary) => {
    const hash = createHash("sha256");
    for (const path of paths) for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
    await writeFile(temporary, hash.digest("hex"));
  });
  return readFile(note, "utf8");
}

/** Finds a model by hub name or folder, and downloads it the first time. */
export async function locateModel(model: string, onDownload?: OnDownload): Promise<ModelFiles> {
  const folder = isFolder(model) ? model : await download(model, onDownload);
  if (!existsSync(folder)) throw new ModelError(`the encoder folder ${folder} does not exist`);
  const paths = selectFiles(model, (file) => existsSync(join(folder, file))).map((file) => join(folder, file));
  return { folder, weights: paths.at(-1)!, hash: await hashFiles(paths) };
}

/** One of a model's JSON files, or undefined if it has none of that name. */
export function readModelJson<T>(folder: string, file: string): T | undefined {
  const path = join(folder, file);
  try {
    return existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as T) : undefined;
  } catch (error) {
    throw new ModelError(`cannot read ${path}: ${(error as Error).message}`);
  }
}
