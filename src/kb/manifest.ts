import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, KbError, messageOf } from "../errors.ts";

export const KB_FORMAT = 1;
export const MANIFEST_FILE = "manifest.json";
export const BASES_FOLDER = "bases";

export interface KbCounts {
  entities: number;
  /** Entities with a description. */
  descriptions: number;
  /** Pairs of an alias text and an entity. */
  aliases: number;
  links: number;
}

/** The one mutable file of a KB directory. It says which version is current. */
export interface Manifest {
  format: number;
  /** A hash of the base, the language and the encoder. */
  version: string;
  /** The folder under `bases/` that holds the data, named by a hash of its content. */
  base: string;
  language: string;
  /** A model's hub name or folder; null for TF-IDF. */
  encoder: string | null;
  counts: KbCounts;
}

export function basePath(directory: string, base: string): string {
  return join(directory, BASES_FOLDER, base);
}

/** The manifest of a KB directory, or undefined if it has none. */
export function findManifest(directory: string): Manifest | undefined {
  const path = join(directory, MANIFEST_FILE);
  let manifest: Manifest | null;
  try {
    manifest = JSON.parse(readFileSync(path, "utf8")) as Manifest | null;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    if (codeOf(error) === "ENOTDIR")
      throw new KbError(`${directory} is a file; expected a KB directory, as "sixhop import" makes`);
    throw new KbError(`cannot read ${path}: ${messageOf(error)}`);
  }
  if (typeof manifest?.format === "number" && manifest.format > KB_FORMAT) {
    throw new KbError(
      `${directory} has KB format ${manifest.format}, and this sixhop reads up to ${KB_FORMAT}; upgrade sixhop`,
    );
  }
  if (manifest?.format !== KB_FORMAT || !/^[0-9a-f]+$/.test(manifest.base)) {
    throw new KbError(`${path} is not the manifest of a sixhop KB`);
  }
  return manifest;
}

export function readManifest(directory: string): Manifest {
  const manifest = findManifest(directory);
  if (manifest) return manifest;
  const fault = existsSync(directory) ? "holds no KB" : "does not exist";
  throw new KbError(`${directory} ${fault}; make a KB with "sixhop import FILE --kb ${directory}"`);
}

/** Swaps the manifest in one step. `scratch` is a folder on the same disk. */
export function writeManifest(directory: string, manifest: Manifest, scratch: string): void {
  const temporary = join(scratch, MANIFEST_FILE);
  writeFileSync(temporary, `${JSON.stringify(manifest, null, 2)}\n`, { flush: true });
  renameSync(temporary, join(directory, MANIFEST_FILE));
}
