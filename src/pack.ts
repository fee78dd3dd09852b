import { KnowledgeBase } from "./kb/knowledge-base.ts";
import type { PackReport } from "./sources/pack.ts";
import { locateKb, type SourceOptions } from "./sources/source.ts";

/**
 * Writes a KB's current version as one file, which opens wherever a KB does.
 *
 * @example
 * const { sha256 } = await pack("kb", "kb.pack");
 * await Linker.open(`kb.pack#sha256=${sha256}`);
 */
export async function pack(kb: string, file: string, options: SourceOptions = {}): Promise<PackReport> {
  const { writePack } = await import("./sources/pack.ts");
  return KnowledgeBase.using(await locateKb(kb, options), (opened) => writePack(opened, file));
}
