import { hash as hashOf } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { codeOf, describeNewerFormat, KbError, messageOf } from "../errors.ts";

export const KB_FORMAT = 2;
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

/** What a KB that was pulled or unpacked knows of its source. */
export interface Origin {
  /** The state of the source that it was read from, to tell whether that has changed. */
  revision?: string;
  /** Of the Neo4j graph as it was pulled, edits included. */
  digest?: string;
  /** Its name in Neo4j. */
  name?: string;
  /** For a graph that sixhop did not build. */
  mapping?: unknown;
  /** How many of its updates came with it. */
  updates?: number;
  /** The weights that came with it. */
  weights?: string;
}

/** What a version may have beside its base. Each is a folder under `bases/`, named by a hash of its content. */
export const PARTS = ["edits", "weights", "passages"] as const;

export type Part = (typeof PARTS)[number];

/** The one mutable file of a KB directory. It says which version is current. */
export interface Manifest {
  format: number;
  /** A hash of what was imported, the language, the encoder, and each change since. */
  version: string;
  /** The folder under `bases/` that holds the data, named by a hash of its content. */
  base: string;
  language: string;
  /** A model's hub name or folder; null for TF-IDF. */
  encoder: string | null;
  counts: KbCounts;
  parts?: Partial<Record<Part, string>>;
  /** How many updates its log holds. */
  updates?: number;
  origin?: Origin;
}

export function basePath(directory: string, base: string): string {
  return join(directory, BASES_FOLDER, base);
}

/** Each folder of a version, by its name in a pack. */
export function foldersOf({ base, parts }: Manifest): [name: "base" | Part, folder: string][] {
  return [["base", base], ...PARTS.flatMap((part): [Part, string][] => (parts?.[part] ? [[part, parts[part]]] : []))];
}

/** The name of a version or a folder that is made of these values. */
export function nameOf(...values: unknown[]): string {
  return hashOf("sha256", JSON.stringify(values)).slice(0, 16);
}

const hash = z.string().regex(/^[0-9a-f]{16}$/);
const count = z.int().nonnegative();

const manifestSchema = z.object({
  format: z.int().positive(),
  version: hash,
  base: hash,
  language: z.string(),
  encoder: z.string().nullable(),
  counts: z.object({ entities: count, descriptions: count, aliases: count, links: count }),
  parts: z.partialRecord(z.enum(PARTS), hash).optional(),
  updates: count.optional(),
  origin: z
    .object({
      revision: z.string(),
      digest: z.string(),
      name: z.string(),
      mapping: z.unknown(),
      updates: count,
      weights: hash,
    })
    .partial()
    .optional(),
}) satisfies z.ZodType<Manifest>;

/** Reads the manifest of `owner`, a KB directory or a pack. Undefined if the text is none. */
export function parseManifest(text: string, owner: string): Manifest | undefined {
  let manifest: Partial<Manifest> | null;
  try {
    manifest = JSON.parse(text) as Manifest | null;
  } catch {
    return undefined;
  }
  if (typeof manifest?.format === "number" && manifest.format > KB_FORMAT) {
    throw new KbError(describeNewerFormat(owner, "KB", manifest.format, KB_FORMAT));
  }
  return manifestSchema.safeParse(manifest).data;
}

/** The manifest of a KB directory, or undefined if it has none. */
export function findManifest(directory: string): Manifest | undefined {
  const path = join(directory, MANIFEST_FILE);
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new KbError(
      codeOf(error) === "ENOTDIR"
        ? `${directory} is a file; expected a KB directory`
        : `cannot read ${path}: ${messageOf(error)}`,
    );
  }
  const manifest = parseManifest(text, directory);
  if (manifest) return manifest;
  throw new KbError(`${path} is not the manifest of a sixhop KB; if it was one, remove it and import again`);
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
