import { importFiles } from "../importers/index.ts";
import { describeKb } from "./info.ts";
import { counted, type KbFlags, oneLine, printJson, wantsJson } from "./output.ts";
import { Progress } from "./progress.ts";

export interface ImportFlags extends KbFlags {
  format?: string;
  lang?: string;
  encoder?: string;
  allowPartial?: boolean;
}

export async function importCommand(files: string[], flags: ImportFlags): Promise<void> {
  const progress = new Progress();
  const report = await importFiles(files, flags.kb, {
    format: flags.format,
    language: flags.lang,
    encoder: flags.encoder,
    allowPartial: flags.allowPartial,
    onProgress: ({ stage, fraction }) => progress.update(stage, fraction),
  }).finally(() => progress.stop());

  const { manifest, redirects, disambiguations, omissions } = report;
  if (wantsJson(flags)) printJson({ ...manifest, redirects, disambiguations, omissions });
  else console.log(describeKb(manifest));
  const pages =
    redirects + disambiguations > 0
      ? ` Redirects: ${counted(redirects)}. Disambiguation pages: ${counted(disambiguations)}.`
      : "";
  console.error(`Imported into ${flags.kb} in ${progress.seconds.toFixed(1)} s.${pages}`);
  for (const { reason, count, examples } of omissions) {
    console.error(oneLine(`Left out ${reason}: ${counted(count)}, such as ${examples.join("; ")}`));
  }
}
