// Where a KB keeps what `train` has learnt. What the file holds is the linker's affair.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Draft } from "./draft.ts";
import { basePath, type Manifest, nameOf } from "./manifest.ts";

const FILE = "weights.json";

export function weightsPath(directory: string, { parts }: Manifest): string | undefined {
  return parts?.weights && join(basePath(directory, parts.weights), FILE);
}

export function readWeightsFile(directory: string, manifest: Manifest): Buffer | undefined {
  const path = weightsPath(directory, manifest);
  return path === undefined ? undefined : readFileSync(path);
}

/** The version that has these weights, or none, in place of its own. It is not committed. */
export async function withWeights(draft: Draft, manifest: Manifest, content: Buffer | undefined): Promise<Manifest> {
  const folder = draft.newFolder();
  if (content) writeFileSync(join(folder, FILE), content);
  const weights = content && (await draft.add(folder));
  if (weights === manifest.parts?.weights) return manifest;
  return { ...manifest, version: nameOf(manifest.version, weights), parts: { ...manifest.parts, weights } };
}
