import type { EntityCard } from "../saved.ts";
import { search } from "./api.ts";
import { button, fill, html } from "./dom.ts";
import { entityView } from "./entity-view.ts";
import { Latest } from "./latest.ts";

/** Finds an entity that is not among the candidates. */
export function searchView(onPin: (id: string) => void): HTMLElement {
  const latest = new Latest();
  const results = html("ul", { class: "found", "aria-live": "polite" });
  const note = (text: string): void => fill(results, html("li", { class: "hint" }, text));
  const row = (card: EntityCard): HTMLElement =>
    html(
      "li",
      {},
      html(
        "div",
        { class: "heading" },
        html("strong", {}, card.name),
        button(`pin ${card.id}`, "Pin", () => onPin(card.id), { "aria-label": `Pin ${card.name}` }),
      ),
      entityView(card.id, () => Promise.resolve(card)),
    );
  const box = html("input", { type: "search", "data-key": "search", placeholder: "Name or alias" });
  box.addEventListener("input", () => {
    const query = box.value.trim();
    latest.run(
      async (signal) => (query ? search(query, signal) : []),
      (cards) => (cards.length > 0 || !query ? fill(results, cards.map(row)) : note("No entity has such a name.")),
      ({ message }) => note(`The search failed: ${message}`),
    );
  });
  return html("div", { class: "search" }, html("label", {}, "Find another entity", box), results);
}
