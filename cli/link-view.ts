import type { LinkedDocument, LinkedMention, RankedCandidate, Support } from "../src/documents/document.ts";
import { stringifyJson } from "../src/files/json.ts";
import { deepest } from "../src/kb/types.ts";
import { oneLine } from "./output.ts";
import { shortened, table } from "./table.ts";

/** JSON has them all. */
const SHOWN_SIGNALS = ["prior", "importance", "context", "denseNear"];
const SHOWN_TYPES = 2;

/** A name is shown where its id does not say it already. */
const extraName = (entity: string, name: string): string => (entity.replaceAll("_", " ") === name ? "" : name);

function describeSignals({ signals = {} }: RankedCandidate): string {
  return SHOWN_SIGNALS.filter((name) => name in signals)
    .map((name) => `${name} ${signals[name].toFixed(2)}`)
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

function candidateCells(candidate: RankedCandidate): string[] {
  const { entity, name, score } = candidate;
  return [
    entity,
    score.toFixed(2),
    ...(candidate.signals ? [describeSignals(candidate)] : []),
    extraName(entity, name),
  ];
}

function mentionRows(mention: LinkedMention): string[][] {
  const { start, end, text, entity, name, score, types, ranking, support = [] } = mention;
  const listed = ranking ?? (entity === null ? [] : [{ entity, name: name!, score }]);
  const [winner, ...runnersUp] = entity === null ? [undefined, ...listed] : listed;
  return [
    [
      `${start}-${end}`,
      shortened(text, 40),
      ...(winner ? candidateCells(winner) : [["NIL", ...deepest(types).slice(0, SHOWN_TYPES)].join(" ")]),
    ],
    ...runnersUp.map((other) => ["", "  or", ...candidateCells(other!)]),
    ...support.flatMap(supportRows),
  ];
}

/** A linked document as a terminal shows it. */
export function describeLinks({ id, text, mentions }: LinkedDocument): string {
  const name = id === undefined ? "" : `${typeof id === "string" ? id : stringifyJson(id)}: `;
  const links = mentions.length > 0 ? table(mentions.flatMap(mentionRows)) : "no mentions";
  return `${oneLine(name + shortened(text, 160))}\n${links.replace(/^/gm, "  ")}\n\n`;
}
