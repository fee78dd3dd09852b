// Where a KB keeps what `train` has learnt: the ranker's weights, and beside them the files of each fine-tuned model.
// What they hold is the linker's affair.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { KbError } from "../errors.ts";
import { readChecksums } from "./base-files.ts";
import type { Draft } from "./draft.ts";
import { basePath, type Manifest, nameOf } from "./manifest.ts";

export const WEIGHTS_FILE = "weights.json";

const FILE_NAME = /^\w[\w.-]*$/;
/** The first byte of all that V8 serialises, and of no JSON. */
const BUNDLE_TAG = 0xff;

/** Contents by file name. */
export type TrainedFiles = Map<string, Buffer>;

/** The path of each trained file, by its name. */
export function trainedPaths(directory: string, { parts }: Manifest): Map<string, string> {
  if (!parts?.weights) return new Map();
  const folder = basePath(directory, parts.weights);
  return new Map(Object.keys(readChecksums(folder)).map((file) => [file, join(folder, file)]));
}

export const hasModels = (directory: string, manifest: Manifest): boolean =>
  [...trainedPaths(directory, manifest).keys()].some((file) => file !== WEIGHTS_FILE);

export function weightsPath(directory: string, manifest: Manifest): string | undefined {
  return trainedPaths(directory, manifest).get(WEIGHTS_FILE);
}

/** The ranker's weights alone. */
export function readWeightsFile(directory: string, manifest: Manifest): Buffer | undefined {
  const path = weightsPath(directory, manifest);
  return path === undefined ? undefined : readFileSync(path);
}

export function readTrained(directory: string, manifest: Manifest | undefined): TrainedFiles {
  const paths = manifest ? trainedPaths(directory, manifest) : [];
  return new Map([...paths].map(([file, path]) => [file, readFileSync(path)]));
}

/** All of a KB's trained files as one value for `withWeights`. It is never stored. */
export const bundled = (files: TrainedFiles): Buffer => serialize(files);

/** The version that has just these trained files. It is not committed. */
export async function withTrained(draft: Draft, manifest: Manifest, files: TrainedFiles): Promise<Manifest> {
  const folder = draft.newFolder();
  for (const [file, content] of files) {
    if (!FILE_NAME.test(file)) throw new KbError(`expected a plain name for a trained file, found "${file}"`);
    writeFileSync(join(folder, file), content);
  }
  const weights = files.size > 0 ? await draft.add(folder) : undefined;
  if (weights === manifest.parts?.weights) return manifest;
  return { ...manifest, version: nameOf(manifest.version, weights), parts: { ...manifest.parts, weights } };
}

/** The same for a bundle; or for the ranker's weights, or none, with which the directory's fine-tuned models stay. */
export function withWeights(draft: Draft, manifest: Manifest, content: Buffer | undefined): Promise<Manifest> {
  if (content?.[0] === BUNDLE_TAG) return withTrained(draft, manifest, deserialize(content) as TrainedFiles);
  const files = readTrained(draft.directory, draft.current);
  if (content) files.set(WEIGHTS_FILE, content);
  else files.delete(WEIGHTS_FILE);
  return withTrained(draft, manifest, files);
}
