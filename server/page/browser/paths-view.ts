import type { LinkedMention, Support } from "../../../src/documents/document.ts";
import type { Describe } from "./context.ts";
import { type Child, fill, html } from "./dom.ts";
import { percent } from "./format.ts";

function pathView(ids: string[] | null, describe: Describe): Child {
  if (!ids || ids.length < 2) return undefined;
  const steps = ids.map((id, i): Child => {
    const step = html("span", { class: "step", title: id }, id);
    void describe(id).then((card) => fill(step, card?.name ?? id));
    return [i > 0 && html("span", { class: "arrow" }, " → "), step];
  });
  return html("p", { class: "path" }, steps);
}

function supportView(support: Support, describe: Describe): HTMLElement {
  const { share, mention, name, pathRelatedness, textSimilarity, forward, backward } = support;
  return html(
    "li",
    {},
    html(
      "p",
      {},
      html("b", {}, percent(share)),
      ` from “${mention}”${name === mention ? "" : ` as ${name}`} `,
      html("span", { class: "hint" }, `paths ${pathRelatedness.toFixed(2)}, text ${textSimilarity.toFixed(2)}`),
    ),
    [forward, backward].map((path) => pathView(path, describe)),
  );
}

/** Who sent the winner its Importance Rank, and along which of the KB's links. */
export function pathsView({ name, support = [] }: LinkedMention, describe: Describe): Child {
  if (name === null) return undefined;
  if (support.length === 0) return html("p", { class: "hint" }, `No other name supports ${name}.`);
  return [
    html("h3", {}, `Paths that support ${name}`),
    html(
      "ul",
      { class: "supports" },
      support.map((one) => supportView(one, describe)),
    ),
  ];
}
