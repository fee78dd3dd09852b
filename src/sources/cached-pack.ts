import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, KbError, messageOf, ServerError } from "../errors.ts";
import { type Bytes, statInput } from "../files/bytes.ts";
import { Draft } from "../kb/draft.ts";
import { findManifest, foldersOf } from "../kb/manifest.ts";
import { cacheOf } from "./cache.ts";
import { readPack } from "./pack.ts";
import type { SourceOptions } from "./source.ts";

const ANSWER_MS = 30_000;

interface Opened {
  bytes: Bytes;
  size: number;
  /** Changes whenever the pack does. */
  revision: string | undefined;
}

/** Where a pack is. `open` gives nothing if the pack is still at a known revision. */
interface PackPlace {
  /** Without a password or a signed query. */
  name: string;
  key: string;
  isRemote: boolean;
  open(known: string | undefined): Promise<Opened | undefined>;
}

function packFile(path: string): PackPlace {
  const open = async (known: string | undefined): Promise<Opened | undefined> => {
    const { size, ctimeMs, ino } = statInput(path);
    const revision = [size, ctimeMs, ino].join();
    return revision === known ? undefined : { bytes: createReadStream(path), size, revision };
  };
  return { name: path, key: resolve(path), isRemote: false, open };
}

function packUrl(text: string): PackPlace {
  const url = URL.parse(text);
  if (!url) throw new InputError("expected a pack's URL such as https://host/kb.pack");
  if (url.hash) throw new InputError("expected nothing but #sha256=HASH after a pack's URL");
  const name = url.origin + url.pathname;
  const login = url.username && Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString("base64");
  const failure = (error: unknown): ServerError =>
    new ServerError(`cannot download ${name} (${messageOf((error as Error).cause ?? error)})`);
  async function* guarded(body: AsyncIterable<Uint8Array>): Bytes {
    try {
      yield* body as Bytes;
    } catch (error) {
      throw failure(error);
    }
  }
  const open = async (known: string | undefined): Promise<Opened | undefined> => {
    const { proxiedFetch } = await import("../../models/fetch.ts");
    // Uncoded, or a server that labels the file as gzip would have it decompressed on the way.
    const headers = new Map([["accept-encoding", "identity"]]);
    if (login) headers.set("authorization", `Basic ${login}`);
    if (known) headers.set(/^(W\/)?"/.test(known) ? "if-none-match" : "if-modified-since", known);
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(new Error("no answer")), ANSWER_MS);
    const response = await proxiedFetch(name + url.search, { headers: [...headers], signal: silence.signal })
      .finally(() => clearTimeout(timer))
      .catch((error: unknown) => {
        throw failure(error);
      });
    if (response.status === 304) return undefined;
    if (!response.ok || !response.body) throw failure(`HTTP ${response.status}`);
    const revision = response.headers.get("etag") ?? response.headers.get("last-modified") ?? undefined;
    return { bytes: guarded(response.body), size: Number(response.headers.get("content-length")), revision };
  };
  return { name, key: name + url.search, isRemote: true, open };
}

/** The unpacked copy of a pack. A file is unpacked again when it changes, and a URL asked again on a refresh. */
export async function cachedPack(source: string, { refresh, onProgress }: SourceOptions): Promise<string> {
  const [where, pin] = source.split("#sha256=") as [string, string?];
  if (pin !== undefined && !/^[0-9a-f]{64}$/i.test(pin)) throw new InputError("expected 64 hex digits after #sha256=");
  const place = /^https?:\/\//i.test(where) ? packUrl(where) : packFile(where);
  // A pinned pack is the same wherever it comes from, and never changes.
  const directory = cacheOf(pin?.toLowerCase() ?? place.key);
  const cached = findManifest(directory);
  if (cached && (pin !== undefined || (place.isRemote && !refresh))) return directory;
  const opened = await place.open(cached?.origin?.revision);
  if (!opened) return directory;

  const hash = createHash("sha256");
  async function* measured({ bytes, size }: Opened): Bytes {
    let read = 0;
    for await (const chunk of bytes) {
      hash.update(chunk);
      onProgress?.({ stage: "unpacking", fraction: size > 0 ? (read += chunk.length) / size : undefined });
      yield chunk;
    }
  }
  await Draft.using(directory, async (draft) => {
    const manifest = await readPack(measured(opened), place.name, draft.scratch);
    const found = hash.digest("hex");
    if (pin !== undefined && found !== pin.toLowerCase()) {
      throw new KbError(`${place.name} is another pack: expected the SHA-256 ${pin}, found ${found}`);
    }
    for (const [name, folder] of foldersOf(manifest)) await draft.add(join(draft.scratch, name), folder);
    draft.commit({ ...manifest, origin: { ...manifest.origin, revision: opened.revision } });
  });
  return directory;
}
