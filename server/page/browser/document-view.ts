import type { LinkedDocument, LinkedMention } from "../../../src/documents/document.ts";
import { byPosition, type Span } from "../../../src/text/offsets.ts";
import type { Describe, Editor } from "./context.ts";
import { type Child, fill, html, keepingFocus } from "./dom.ts";
import { ExportView } from "./export-view.ts";
import { counted } from "./format.ts";
import { graphView } from "./graph-view.ts";
import { mentionView } from "./mention-view.ts";
import { pathsView } from "./paths-view.ts";
import { legend, TextView } from "./text-view.ts";

export interface DocumentViewOptions {
  describe: Describe;
  neo4jName?: string;
  editor?: Editor;
  /** Controls to go under the text. */
  tools?: Child;
}

export function summary({ mentions }: LinkedDocument): string {
  const nils = mentions.filter(({ entity }) => entity === null).length;
  return `${counted(mentions.length, "mention")}${nils > 0 ? `, ${nils.toLocaleString("en-US")} NIL` : ""}.`;
}

/** A linked document and the evidence for one chosen mention, on the server's page and in a file alike. */
export class DocumentView {
  readonly text = new TextView((mention) => this.#redraw(() => this.#choose(mention)));
  readonly element: HTMLElement;
  readonly #options: DocumentViewOptions;
  readonly #export: ExportView;
  readonly #mention = html("section", { class: "card mention", "aria-label": "Chosen mention" });
  readonly #graph = html("section", { class: "card evidence", "aria-label": "Candidate graph" });
  #mentions: LinkedMention[] = [];
  #chosen: LinkedMention | undefined;

  constructor(options: DocumentViewOptions) {
    this.#options = options;
    this.#export = new ExportView(options.neo4jName, () => options.editor?.markSaved());
    const footer = html("div", { class: "actions" }, legend(), options.tools);
    const reading = html("section", { class: "card reading" }, this.text.element, footer);
    this.element = html(
      "div",
      { class: "document", hidden: true },
      reading,
      this.#mention,
      this.#graph,
      this.#export.element,
    );
  }

  get chosen(): Span | undefined {
    return this.#chosen;
  }

  set isBusy(isBusy: boolean) {
    this.element.ariaBusy = String(isBusy);
    this.#export.isBusy = isBusy;
  }

  /** Chooses the first mention from `near` on, or else the first that had a choice. */
  show(document: LinkedDocument, near?: Span, changed: LinkedMention[] = []): void {
    const mentions = (this.#mentions = document.mentions.toSorted(byPosition));
    const chosen = near
      ? (mentions.find(({ start }) => start >= near.start) ?? mentions.at(-1))
      : (mentions.find(({ ranking = [] }) => ranking.length > 1) ?? mentions.at(0));
    this.element.hidden = false;
    this.#export.show(document);
    this.#redraw(() => {
      this.text.show({ ...document, mentions }, new Set(changed));
      this.#choose(chosen);
    });
  }

  #redraw(draw: () => void): void {
    keepingFocus(draw, () => this.text.focus());
  }

  #choose(mention: LinkedMention | undefined): void {
    const { describe, editor } = this.#options;
    const namesakes = this.#mentions.filter(({ text }) => text === mention?.text);
    const onChoose = (other: LinkedMention): void => this.#redraw(() => this.#choose(other));
    this.#chosen = mention;
    this.#mention.hidden = this.#graph.hidden = !mention;
    fill(this.#mention, mention && mentionView(mention, namesakes, describe, editor));
    fill(this.#graph, mention && [graphView(mention, this.#mentions, onChoose), pathsView(mention, describe)]);
    this.text.choose(mention);
  }
}
