import { statSync } from "node:fs";
import { InputError } from "../errors.ts";
import type { OnProgress } from "../kb/build/report.ts";
import { isNeo4jUrl } from "../neo4j/address.ts";

export interface SourceOptions {
  /** Read a Neo4j graph or a pack's URL again, even where the cache seems current. */
  refresh?: boolean;
  /** Hears how far a pull or a pack's download is. */
  onProgress?: OnProgress;
  /** Hears that a server is away, and that the cached copy stands in. The default is `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

/** What a `--kb` names. */
export function kindOf(source: string): "directory" | "neo4j" | "pack" {
  if (isNeo4jUrl(source)) return "neo4j";
  if (/^https?:\/\//i.test(source)) return "pack";
  // The message does not repeat the text, which may hold a password.
  if (/^[a-z][\w+.-]+:\/|:.*@/i.test(source) && !statSync(source, { throwIfNoEntry: false })) {
    throw new InputError("expected as KB a directory, a pack's path or http(s) URL, or a URL such as neo4j://host");
  }
  return /#sha256=/.test(source) || statSync(source, { throwIfNoEntry: false })?.isFile() ? "pack" : "directory";
}

/** A source as it may be shown: without a login, or the query that signs a URL. */
export function describeSource(source: string): string {
  return source.includes("://") ? source.replace(/\/\/.*@/, "//").replace(/\?[^#]*/, "") : source;
}

/** The KB directory of a directory, a Neo4j URL or a pack. The last two are compiled into the cache, once a version. */
export async function locateKb(source: string, options: SourceOptions = {}): Promise<string> {
  const kind = kindOf(source);
  if (kind === "neo4j") return (await import("./cached-graph.ts")).cachedGraph(source, options);
  if (kind === "pack") return (await import("./cached-pack.ts")).cachedPack(source, options);
  return source;
}
