import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { cachePath } from "../../models/cache.ts";
import { codeOf, InputError, KbError, messageOf } from "../errors.ts";
import { faultInContent, readChecksums, sealBase } from "./base-files.ts";
import { LEASES_FOLDER } from "./leases.ts";
import { BASES_FOLDER, basePath, findManifest, type Manifest, nameOf, writeManifest } from "./manifest.ts";
import { sweep } from "./sweep.ts";
import { WriterLock } from "./writer-lock.ts";

/** Long enough for a small update to pass. */
const PATIENCE_MS = 2000;
const WORTH_KEEPING_MS = 60_000;

export interface DraftOptions {
  /** Whether it replaces the KB, after which what a killed import left is of no more use. */
  imports?: boolean;
  /** Gives it the working files of a killed import with the same key. */
  resumeKey?: string;
}

function checkDestination(directory: string): void {
  if (findManifest(directory) || !existsSync(directory)) return;
  const stranger = readdirSync(directory).find(
    (name) => name !== BASES_FOLDER && name !== LEASES_FOLDER && !name.startsWith("."),
  );
  if (stranger)
    throw new KbError(`${directory} holds other files, such as ${stranger}; give --kb a new or empty directory`);
}

/** DuckDB, LMDB and other threads each tell it in their own way. */
const isDiskFull = (error: unknown): boolean =>
  /ENOSPC|EDQUOT|No space left|quota exceeded|not enough space|max_temp_directory_size/i.test(
    `${codeOf(error)} ${messageOf(error)}`,
  );

/** A new version in the making, by the directory's one writer. Until `commit`, readers see nothing of it. */
export class Draft {
  readonly directory: string;
  /** A folder for working files. */
  readonly scratch: string;
  /** The version that it follows. */
  readonly current: Manifest | undefined;
  readonly #lock: WriterLock;

  private constructor(directory: string, folder: string, lock: WriterLock) {
    this.directory = directory;
    this.scratch = basePath(directory, folder);
    this.current = findManifest(directory);
    this.#lock = lock;
  }

  /** Runs some work on a draft. Then it removes the working files, and the earlier versions that nobody reads. */
  static async using<T>(given: string, work: (draft: Draft) => Promise<T>, options: DraftOptions = {}): Promise<T> {
    const directory = resolve(given);
    const { imports, resumeKey } = options;
    const folder = resumeKey ? `import-${resumeKey}` : `draft-${randomBytes(8).toString("hex")}`;
    checkDestination(directory);
    try {
      mkdirSync(join(directory, BASES_FOLDER), { recursive: true });
      // Processes that fill one cache are no rivals.
      const lock = await WriterLock.take(directory, directory.startsWith(cachePath("kbs")) ? Infinity : PATIENCE_MS);
      const started = performance.now();
      let keeps = (_resumable: string): boolean => !imports;
      try {
        sweep(directory, () => true);
        mkdirSync(basePath(directory, folder), { recursive: true });
        return await work(new Draft(directory, folder, lock));
      } catch (error) {
        // Bad input will be changed, and then read anew. After any other failure, a long reading is worth resuming.
        const isWorthKeeping = !(error instanceof InputError) && performance.now() - started > WORTH_KEEPING_MS;
        keeps = (resumable) => (resumable === folder ? isWorthKeeping : !(imports && isDiskFull(error)));
        throw error;
      } finally {
        try {
          if (lock.isHeld) sweep(directory, keeps);
        } finally {
          lock.release();
        }
      }
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      throw new KbError(`the disk that holds ${given} is full; the KB is as it was. Free some space, and try again`);
    }
  }

  /** An empty folder among the working files. */
  newFolder(): string {
    return mkdtempSync(join(this.scratch, "folder-"));
  }

  /** Puts a finished base or part where versions can use it. Gives its name, which is a hash of its content. */
  async add(folder: string, knownName?: string): Promise<string> {
    await sealBase(folder);
    const name = knownName ?? nameOf(readChecksums(folder));
    const destination = basePath(this.directory, name);
    // A whole folder of this name has this content already, and may be mapped by a reader.
    if (existsSync(destination) && (await faultInContent(destination))) rmSync(destination, { recursive: true });
    if (!existsSync(destination)) renameSync(folder, destination);
    return name;
  }

  /** Makes a version the current one. */
  commit(manifest: Manifest): void {
    if (!this.#lock.isHeld) throw new KbError(`another process has taken over writing ${this.directory}; try again`);
    writeManifest(this.directory, manifest, this.scratch);
  }
}
