import { stringifyJson } from "../src/files/json.ts";
import { deepest } from "../src/kb/types.ts";
import type { TypedDocument, TypedMention, TypingScores } from "../src/typer.ts";
import { oneLine, percent } from "./output.ts";
import { shortened, table } from "./table.ts";

export function scoreRows({ strictAccuracy, macroF1, microF1 }: TypingScores): string[][] {
  return [
    ["strict accuracy", percent(strictAccuracy)],
    ["macro-F1", percent(macroF1)],
    ["micro-F1", percent(microF1)],
  ];
}

/** A path shows its ancestors, so only the deepest types are listed. */
function mentionRow({ start, end, text, types, typeScores }: TypedMention): string[] {
  const listed = deepest(types).map((type) => `${type} ${typeScores[type].toFixed(2)}`);
  return [`${start}-${end}`, shortened(text, 40), listed.join(", ")];
}

/** A typed document as a terminal shows it. */
export function describeTypes({ id, text, mentions }: TypedDocument): string {
  const name = id === undefined ? "" : `${typeof id === "string" ? id : stringifyJson(id)}: `;
  const rows = mentions.length > 0 ? table(mentions.map(mentionRow)) : "no mentions";
  return `${oneLine(name + shortened(text, 160))}\n${rows.replace(/^/gm, "  ")}\n\n`;
}
