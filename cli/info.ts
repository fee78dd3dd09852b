import { type Manifest, readManifest } from "../src/kb/manifest.ts";
import { kbDirectory } from "./kb-directory.ts";
import { counted, type KbFlags, printJson, wantsJson } from "./output.ts";
import { table } from "./table.ts";

export function describeKb({ format, version, language, encoder, counts, updates, parts }: Manifest): string {
  return table([
    ["version", `${version} (format ${format})`],
    ["language", language],
    ["encoder", encoder ?? "none (TF-IDF)"],
    ["weights", parts?.weights ? "trained" : "the package's"],
    ...Object.entries({ ...counts, ...(updates && { updates }) }).map(([name, number]) => [name, counted(number)]),
  ]);
}

export async function infoCommand(flags: KbFlags): Promise<void> {
  const manifest = readManifest(await kbDirectory(flags));
  if (wantsJson(flags)) printJson(manifest);
  else console.log(describeKb(manifest));
}
