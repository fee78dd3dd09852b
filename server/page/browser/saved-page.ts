import type { EntityCard, SavedDocument } from "../saved.ts";
import { DocumentView, summary } from "./document-view.ts";
import { fill, html } from "./dom.ts";

const TITLE_LENGTH = 60;

function titleOf({ result }: SavedDocument, place: number): string {
  const start = "mentions" in result ? result.text : "failed";
  const id = typeof result.id === "string" || typeof result.id === "number" ? result.id : place + 1;
  return `${id}: ${start.slice(0, TITLE_LENGTH)}${start.length > TITLE_LENGTH ? "…" : ""}`;
}

/** The page of a file that `link --explain` wrote. It shows one of its documents at a time. */
export function savedPage(): HTMLElement {
  const blocks = document.querySelectorAll('script[type="application/json"]');
  const read = (place: number): SavedDocument => JSON.parse(blocks[place].textContent) as SavedDocument;
  if (blocks.length === 0) return html("main", {}, html("p", { class: "status" }, "There were no documents."));

  let cards = new Map<string, EntityCard>();
  const view = new DocumentView({ describe: (id) => Promise.resolve(cards.get(id)), neo4jName: read(0).neo4jName });
  const status = html("p", { class: "status", role: "status" });
  const show = (place: number): void => {
    const { result, entities } = read(place);
    const isLinked = "mentions" in result;
    cards = new Map(entities.map((card) => [card.id, card]));
    if (isLinked) view.show(result);
    view.element.hidden = !isLinked;
    status.classList.toggle("error", !isLinked);
    fill(status, isLinked ? summary(result) : `It could not be linked: ${result.error}`);
  };
  const choice: HTMLSelectElement = html(
    "select",
    { change: () => show(choice.selectedIndex) },
    Array.from(blocks, (_, place) => html("option", {}, titleOf(read(place), place))),
  );
  show(0);
  const controls = html(
    "div",
    { class: "actions" },
    blocks.length > 1 && html("label", {}, "Document", choice),
    status,
  );
  return html("main", {}, html("section", { class: "input" }, controls), view.element);
}
