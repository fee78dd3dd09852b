import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { KbError } from "../../errors.ts";
import { faultInContent, sealBase } from "../base-files.ts";
import { LEASES_FOLDER, lease, leasedFolders } from "../leases.ts";
import { BASES_FOLDER, basePath, findManifest, type Manifest, writeManifest } from "../manifest.ts";

const OWN_FOLDER = /^(draft-)?[0-9a-f]{16}$/;

/** Removes the bases and drafts that are neither current nor leased. */
function sweep(directory: string): void {
  // In this order: a writer leases a folder before it makes it, and lets go after the manifest names it.
  const folders = readdirSync(join(directory, BASES_FOLDER));
  const leased = leasedFolders(directory);
  const current = findManifest(directory)?.base;
  for (const folder of folders) {
    if (!OWN_FOLDER.test(folder) || folder === current || leased.has(folder)) continue;
    rmSync(basePath(directory, folder), { recursive: true, force: true });
  }
}

function checkDestination(directory: string): void {
  if (findManifest(directory) || !existsSync(directory)) return;
  const stranger = readdirSync(directory).find(
    (name) => name !== BASES_FOLDER && name !== LEASES_FOLDER && !name.startsWith("."),
  );
  if (stranger)
    throw new KbError(`${directory} holds other files, such as ${stranger}; give --kb a new or empty directory`);
}

/** A new version in the making. Until `publish`, readers of the directory see nothing of it. */
export class Draft {
  /** A folder for working files. */
  readonly scratch: string;
  /** Where to write the base. */
  readonly base: string;
  readonly #directory: string;
  readonly #releases: (() => void)[] = [];

  constructor(directory: string) {
    checkDestination(directory);
    const folder = `draft-${randomBytes(8).toString("hex")}`;
    this.#directory = directory;
    this.scratch = basePath(directory, folder);
    this.base = join(this.scratch, "base");
    mkdirSync(join(directory, BASES_FOLDER), { recursive: true });
    this.#releases.push(lease(directory, folder));
    mkdirSync(this.scratch);
    sweep(directory);
  }

  async publish(manifest: Manifest): Promise<void> {
    this.#releases.push(lease(this.#directory, manifest.base));
    const destination = basePath(this.#directory, manifest.base);
    // A whole base of this name has this content already, and may be mapped by a reader.
    if (existsSync(destination) && (await faultInContent(destination))) rmSync(destination, { recursive: true });
    if (!existsSync(destination)) {
      await sealBase(this.base);
      await rename(this.base, destination).catch((error: unknown) => {
        // Another process may have built the same base meanwhile.
        if (!existsSync(destination)) throw error;
      });
    }
    writeManifest(this.#directory, manifest, this.scratch);
  }

  /** Removes the working files, and the earlier versions that nobody reads. */
  discard(): void {
    for (const release of this.#releases) release();
    sweep(this.#directory);
  }
}
