// Where a KB keeps what `train` has learnt: the ranker's weights, and beside them the files of each fine-tuned model.
// What they hold is the linker's affair.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KbError } from "../errors.ts";
import { readChecksums } from "./base-files.ts";
import type { Draft } from "./draft.ts";
import { basePath, type Manifest, nameOf } from "./manifest.ts";

export const WEIGHTS_FILE = "weights.json";

const FILE_NAME = /^\w[\w.-]*$/;

/** Contents by file name. */
export type TrainedFiles = Map<string, Buffer>;

/** The path of each trained file, by its name. */
export function trainedPaths(directory: string, { parts }: Manifest): Map<string, string> {
  if (!parts?.weights) return new Map();
  const folder = basePath(directory, parts.weights);
  return new Map(Object.keys(readChecksums(folder)).map((file) => [file, join(folder, file)]));
}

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

/** The same with new weights for the ranker. The fine-tuned models stay. */
export function withWeights(draft: Draft, manifest: Manifest, content: Buffer): Promise<Manifest> {
  return withTrained(draft, manifest, readTrained(draft.directory, manifest).set(WEIGHTS_FILE, content));
}
