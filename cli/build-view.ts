import type { ImportReport } from "../src/kb/build/report.ts";
import type { PushReport } from "../src/neo4j/push.ts";
import { describeSource } from "../src/sources/source.ts";
import { describeKb } from "./info.ts";
import { counted, describeOmission, type KbFlags, printJson, wantsJson } from "./output.ts";

export function describePush({ written, removed }: PushReport): string {
  return (
    `Written: ${counted(written.entities)} entities, ${counted(written.aliases)} aliases, ${counted(written.links)} links. ` +
    `Removed: ${counted(removed.entities)} entities, ${counted(removed.aliases)} aliases.`
  );
}

/** What an import or a pull made, and what it left out. */
export function printBuild(verb: string, report: ImportReport, seconds: number, flags: KbFlags): void {
  const { manifest, redirects, disambiguations, omissions } = report;
  if (wantsJson(flags)) printJson({ ...manifest, redirects, disambiguations, omissions });
  else console.log(describeKb(manifest));
  const pages =
    redirects + disambiguations > 0
      ? ` Redirects: ${counted(redirects)}. Disambiguation pages: ${counted(disambiguations)}.`
      : "";
  console.error(`${verb} into ${describeSource(flags.kb)} in ${seconds.toFixed(1)} s.${pages}`);
  for (const omission of omissions) console.error(`Left out ${describeOmission(omission)}`);
}
