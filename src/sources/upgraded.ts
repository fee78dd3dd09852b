import { KB_FORMAT, findManifest, readManifest } from "../kb/manifest.ts";
import type { OnProgress } from "../kb/build/report.ts";
import { Draft } from "../kb/draft.ts";
import { KnowledgeBase } from "../kb/knowledge-base.ts";
import { cacheOf } from "./cache.ts";

/**
 * A KB directory to link from. One of an earlier format lacks some indexes, and is built again in the cache, once and
 * under its own version. It stays as it is, as it may be read-only or have other readers.
 */
export async function inCurrentFormat(directory: string, onProgress?: OnProgress): Promise<string> {
  const manifest = readManifest(directory);
  if (manifest.format === KB_FORMAT) return directory;
  const copy = cacheOf(JSON.stringify([KB_FORMAT, manifest]));
  if (findManifest(copy)) return copy;
  const { compact } = await import("../kb/edit/compact.ts");
  await Draft.using(copy, async (draft) => {
    if (draft.current) return;
    await KnowledgeBase.using(directory, async (kb) =>
      draft.commit({ ...kb.manifest, ...(await compact(kb, draft, onProgress)) }),
    );
  });
  return copy;
}
