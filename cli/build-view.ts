import type { ImportReport, Omission } from "../src/kb/build/report.ts";
import type { PushReport } from "../src/neo4j/push.ts";
import { describeSource } from "../src/sources/source.ts";
import { describeKb } from "./info.ts";
import { amount, counted, describeOmission, type KbFlags, printJson, wantsJson } from "./output.ts";

export function describePush({ written, removed }: PushReport): string {
  return (
    `Written: ${amount(written.entities, "entities")}, ${amount(written.aliases, "aliases")}, ${amount(written.links, "links")}. ` +
    `Removed: ${amount(removed.entities, "entities")}, ${amount(removed.aliases, "aliases")}.`
  );
}

export function printOmissions(omissions: Omission[]): void {
  for (const omission of omissions)
    console.error(`${omission.isKept ? "Check the" : "Left out"} ${describeOmission(omission)}`);
}

/** What an import or a pull made, and what it left out. */
export function printBuild(verb: string, { manifest, ...report }: ImportReport, seconds: number, flags: KbFlags): void {
  if (wantsJson(flags)) printJson({ ...manifest, ...report });
  else console.log(describeKb(manifest));
  const { redirects, disambiguations, typed, identified, replayed, omissions } = report;
  const { entities, aliases, links } = manifest.counts;
  const kept = Object.entries({
    entities,
    "of them with a type": typed,
    "with a Wikidata id": identified,
    aliases,
    links,
    redirects,
    "disambiguation pages": disambiguations,
  }).flatMap(([name, count]) => (count > 0 ? amount(count, name) : []));
  console.error(`${verb} into ${describeSource(flags.kb)} in ${seconds.toFixed(1)} s.\nKept ${kept.join(", ")}.`);
  if (replayed) console.error(`Updates made again: ${counted(replayed)}. --discard-edits forgets them.`);
  printOmissions(omissions);
}
