import type { LinkedDocument, LinkedMention, RankedCandidate, Support } from "../src/documents/document.ts";
import { stringifyJson } from "../src/files/json.ts";
import { oneLine } from "./output.ts";
import { shortened, table } from "./table.ts";

const label = (entity: string, name: string): string =>
  entity.replaceAll("_", " ") === name ? entity : `${entity} (${name})`;

function describeSignals({ signals = {} }: Partial<RankedCandidate> = {}): string {
  return Object.entries(signals)
    .map(([name, value]) => `${name} ${value.toFixed(2)}`)
    .join("  ");
}

function supportRows({
  mention,
  entity,
  share,
  pathRelatedness,
  textSimilarity,
  forward,
  backward,
}: Support): string[][] {
  const heading = `${Math.round(share * 100)}% from "${mention}" as ${entity}: paths ${pathRelatedness.toFixed(2)}, text ${textSimilarity.toFixed(2)}`;
  const paths = [forward, backward]
    .filter((path) => path !== null && path.length > 1)
    .map((path) => `  ${path!.join(" → ")}`);
  return [heading, ...paths].map((line) => ["", `  ${line}`]);
}

function mentionRows({ start, end, text, entity, name, score, ranking = [], support = [] }: LinkedMention): string[][] {
  const [winner, ...runnersUp] = ranking;
  return [
    [
      `${start}-${end}`,
      shortened(text, 40),
      entity === null ? "NIL" : label(entity, name!),
      entity === null ? "" : score.toFixed(2),
      describeSignals(winner),
    ],
    ...runnersUp.map((other) => [
      "",
      "",
      `  ${label(other.entity, other.name)}`,
      other.score.toFixed(2),
      describeSignals(other),
    ]),
    ...support.flatMap(supportRows),
  ];
}

/** A linked document as a terminal shows it. */
export function describeLinks({ id, text, mentions }: LinkedDocument): string {
  const name = id === undefined ? "" : `${typeof id === "string" ? id : stringifyJson(id)}: `;
  const links = mentions.length > 0 ? table(mentions.flatMap(mentionRows)) : "no mentions";
  return `${oneLine(name + shortened(text, 160))}\n${links.replace(/^/gm, "  ")}\n\n`;
}
