import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { cachePath } from "../models/cache.ts";

/** A cache folder with the models but no vectors. */
export function cacheWithoutVectors(folder: string): string {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const part of ["models", "graphs"]) symlinkSync(cachePath(part), join(folder, part), "junction");
  return folder;
}
