import type { RankedCandidate } from "../../../src/documents/document.ts";
import { html } from "./dom.ts";
import { signed } from "./format.ts";

/** A group that moved no candidate by this part of the largest push is added to the bias. */
const SLIGHT = 0.05;
const OTHER = "bias and rest";

const MEANINGS: Record<string, string | undefined> = {
  priors: "How often this text means the entity, and how prominent that is",
  "name match": "How alike the mention and the entity's names are",
  "full names": "What a longer name in the document is believed to be",
  "sparse context": "The words that its description shares with the text",
  "dense context": "How alike the encoder finds its description and the text",
  context: "How alike its description and the text's nouns are",
  paths: "Links to and from the candidates of the other names",
  "Importance Rank": "Its rank in the candidate graph",
  "shared in-links": "Pages that link both to it and to the other names' entities",
  "co-occurrence": "Its likeness in topic and kind to the other names",
  associations: "Cues near the mention that go with its kind",
  sightings: "What unlabelled documents showed of it",
  usage: "How labelled documents used this name",
  types: "How well its types agree with those that the context implies",
  cascade: "How the later stages weigh the first stage's belief",
  "cross-encoder": "The cross-encoder's second opinion",
  [OTHER]: "The trees' bias, and the groups that did little",
};

/** Draws the contributions of some rivals with the same groups, in the same order and at the same scale. */
export function contributionsViews(rivals: RankedCandidate[]): (HTMLElement | undefined)[] {
  const reach = new Map<string, number>();
  for (const [group, value] of rivals.flatMap(({ contributions = {} }) => Object.entries(contributions)))
    if (group !== "bias") reach.set(group, Math.max(reach.get(group) ?? 0, Math.abs(value)));
  const largest = Math.max(Number.EPSILON, ...reach.values());
  const groups = [...reach.keys()].filter((group) => reach.get(group)! >= SLIGHT * largest);

  const row = (group: string, value: number | undefined): HTMLElement =>
    html(
      "div",
      { title: MEANINGS[group], class: group === OTHER && "other" },
      html("dt", {}, group),
      html(
        "dd",
        { class: value && value < 0 ? "down" : "up", "--size": Math.min(1, Math.abs(value ?? 0) / largest) },
        value === undefined ? "–" : signed(value),
      ),
    );

  return rivals.map(({ contributions }) => {
    if (!contributions) return undefined;
    const rest = Object.entries(contributions).filter(([group]) => !groups.includes(group));
    const other = rest.reduce((sum, [, value]) => sum + value, 0);
    return html(
      "dl",
      { class: "contributions" },
      groups.map((group) => row(group, contributions[group])),
      rest.length > 0 && row(OTHER, other),
    );
  });
}

/** The values as measured, for a profile that does not split its score. */
export function signalsView({ signals = {} }: RankedCandidate): HTMLElement {
  const rows = Object.entries(signals).map(([name, value]) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, value.toFixed(2))),
  );
  return html("dl", { class: "contributions" }, rows);
}
