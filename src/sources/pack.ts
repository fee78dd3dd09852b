// A pack is a gzipped tar file of `manifest.json`, and of a folder for the base and for each other part, such as `edits/`.
import { createWriteStream, existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdtemp, rename, rm, stat, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { finished, pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { create, extract } from "tar";
import { codeOf, KbError, messageOf } from "../errors.ts";
import type { Bytes } from "../files/bytes.ts";
import { CHECKSUMS_FILE, faultInContent, readChecksums, sha256OfFile } from "../kb/base-files.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { basePath, foldersOf, MANIFEST_FILE, type Manifest, parseManifest } from "../kb/manifest.ts";

const MEMBER = /^(manifest\.json|[a-z]+\/\w[\w.-]*)$/;

export interface PackReport {
  version: string;
  bytes: number;
  /** Of the file. `FILE#sha256=HASH` opens only this very pack. */
  sha256: string;
}

const filesOf = (base: string): string[] => [CHECKSUMS_FILE, ...Object.keys(readChecksums(base))];

/** @internal Writes a KB's version as one file, which appears only when it is whole. */
export async function writePack({ directory, manifest: own }: KnowledgeBase, file: string): Promise<PackReport> {
  // Whoever shares a KB may not mean to share paragraphs of its wiki.
  const manifest = { ...own, parts: own.parts && { ...own.parts, passages: undefined } };
  const parts = foldersOf(manifest).map(([name, hash]) => [name, basePath(directory, hash)]);
  for (const [, path] of parts) {
    const fault = await faultInContent(path);
    if (fault) throw new KbError(`cannot pack the KB: ${fault}; import it again`);
  }
  const folder = await mkdtemp(join(tmpdir(), "sixhop-pack-"));
  const part = `${file}.${process.pid}.part`;
  try {
    const { revision: _, ...origin } = manifest.origin ?? {};
    await writeFile(join(folder, MANIFEST_FILE), JSON.stringify({ ...manifest, origin }));
    for (const [name, path] of parts) await symlink(path, join(folder, name), "junction");
    const members = parts.flatMap(([name, path]) => filesOf(path).map((member) => `${name}/${member}`));
    const archive = create({ cwd: folder, strict: true, portable: true, noMtime: true }, [MANIFEST_FILE, ...members]);
    await pipeline(archive, createGzip({ level: 3 }), createWriteStream(part, { flush: true }));
    await rename(part, file);
  } catch (error) {
    throw new KbError(`cannot write ${file}: ${messageOf(error).replaceAll(part, file)}`);
  } finally {
    for (const path of [folder, part]) await rm(path, { recursive: true, force: true });
  }
  return { version: manifest.version, bytes: (await stat(file)).size, sha256: await sha256OfFile(file) };
}

async function unpack(bytes: Bytes, folder: string): Promise<void> {
  const archive = Readable.from(bytes).compose(createGunzip({ chunkSize: 1 << 18 }));
  // Its errors are met below, wherever it is being read. One may come between the two readers.
  archive.on("error", () => {});
  try {
    await extract({
      input: archive.iterator({ destroyOnReturn: false }),
      cwd: folder,
      strict: true,
      preserveOwner: false,
      noMtime: true,
      filter: (path, { type }) => MEMBER.test(path) && type === "File",
    });
    // tar stops at its own end mark. The rest holds gzip's check, and counts towards the file's hash.
    await finished(archive.resume());
  } finally {
    archive.destroy();
  }
}

/** @internal Unpacks into a folder, checks every file against its hash, and gives the manifest. */
export async function readPack(bytes: Bytes, name: string, scratch: string): Promise<Manifest> {
  const notAPack = new KbError(`${name} is not a pack; expected a KB directory, or a file that "sixhop pack" wrote`);
  // The stream's own errors reach the extraction as it reads, so that it has stopped writing once it fails.
  await unpack(bytes, scratch).catch((error: unknown) => {
    const [code = "", reason] = [codeOf(error), messageOf(error)];
    if (code.startsWith("TAR_") || reason === "incorrect header check") throw notAPack;
    throw code.startsWith("Z_") ? new KbError(`${name} is cut short or damaged (${reason})`) : error;
  });
  const manifestFile = join(scratch, MANIFEST_FILE);
  const manifest = existsSync(manifestFile) && parseManifest(readFileSync(manifestFile, "utf8"), name);
  if (!manifest) throw notAPack;
  for (const [part] of foldersOf(manifest)) {
    const folder = join(scratch, part);
    if (!existsSync(join(folder, CHECKSUMS_FILE))) throw notAPack;
    const isListed = String(filesOf(folder).sort()) === String(readdirSync(folder).sort());
    const fault = isListed ? await faultInContent(folder) : "its files are not those that it lists";
    if (fault) throw new KbError(`${name} is not whole: ${fault}`);
  }
  return manifest;
}
