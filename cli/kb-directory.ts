import { locateKb } from "../src/sources/source.ts";
import { type KbFlags, warn } from "./output.ts";
import { withProgress } from "./progress.ts";

/** The directory that `--kb` stands for, with progress if it has to be pulled or unpacked. */
export async function kbDirectory({ kb, refresh }: KbFlags): Promise<string> {
  return (await withProgress((onProgress) => locateKb(kb, { refresh, onProgress, onWarning: warn }))).result;
}
