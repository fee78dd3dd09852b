import { hash } from "node:crypto";
import { cachePath } from "../../models/cache.ts";

/** The KB directory that holds the local copy of a source. */
export function cacheOf(source: string): string {
  return cachePath("kbs", hash("sha256", source).slice(0, 16));
}
