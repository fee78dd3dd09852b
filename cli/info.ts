import { type Manifest, readManifest } from "../src/kb/manifest.ts";
import { counted, type KbFlags, printJson, wantsJson } from "./output.ts";
import { table } from "./table.ts";

export function describeKb({ format, version, language, encoder, counts }: Manifest): string {
  return table([
    ["version", `${version} (format ${format})`],
    ["language", language],
    ["encoder", encoder ?? "none (TF-IDF)"],
    ...Object.entries(counts).map(([name, number]) => [name, counted(number as number)]),
  ]);
}

export function infoCommand(flags: KbFlags): void {
  const manifest = readManifest(flags.kb);
  if (wantsJson(flags)) printJson(manifest);
  else console.log(describeKb(manifest));
}
