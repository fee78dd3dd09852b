import { isFolder } from "../models/catalogue.ts";
import { readManifest } from "../src/kb/manifest.ts";
import { pack } from "../src/pack.ts";
import { kbDirectory } from "./kb-directory.ts";
import { type KbFlags, printJson, wantsJson, warn } from "./output.ts";
import { withProgress } from "./progress.ts";

export interface PackFlags extends KbFlags {
  output: string;
}

export async function packCommand(flags: PackFlags): Promise<void> {
  const directory = await kbDirectory(flags);
  const { result } = await withProgress((onProgress) => {
    onProgress({ stage: "packing" });
    return pack(directory, flags.output);
  });
  if (wantsJson(flags)) printJson({ file: flags.output, ...result });
  else console.log(`${flags.output}#sha256=${result.sha256}`);
  console.error(`Packed version ${result.version} into ${(result.bytes / 1e6).toFixed(1)} MB.`);
  const { encoder } = readManifest(directory);
  if (encoder && isFolder(encoder)) warn(`the pack does not hold its encoder; its readers need it at ${encoder}`);
}
