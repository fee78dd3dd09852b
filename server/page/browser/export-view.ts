import type { LinkedDocument } from "../../../src/documents/document.ts";
import { labelled } from "./corrections.ts";
import { cypherFor } from "./cypher.ts";
import { button, fill, html } from "./dom.ts";

/** Takes the document away: as training data, or to Neo4j Browser. */
export class ExportView {
  readonly #kb = html("input", { input: () => this.#write(), spellcheck: "false" });
  readonly #query = html("textarea", { readonly: true, rows: 7, "aria-label": "Cypher" });
  readonly #note = html("span", { class: "hint", role: "status" });
  readonly #cypher = html(
    "div",
    { class: "cypher", hidden: true },
    html("label", {}, "The KB's name in Neo4j", this.#kb),
    this.#query,
  );
  readonly #buttons = html(
    "fieldset",
    { class: "actions" },
    button("download", "Download as training data", () => this.#download()),
    button("cypher", "Copy Cypher", () => void this.#copy()),
    this.#note,
  );
  readonly element = html("div", { class: "export" }, this.#buttons, this.#cypher);
  readonly #onDownload: (() => void) | undefined;
  #document: LinkedDocument = { text: "", mentions: [] };

  constructor(neo4jName = "default", onDownload?: () => void) {
    this.#onDownload = onDownload;
    this.#kb.value = neo4jName;
  }

  show(document: LinkedDocument): void {
    this.#document = document;
    this.#write();
  }

  /** While a correction is on its way, a download would lack it. */
  set isBusy(isBusy: boolean) {
    this.#buttons.disabled = isBusy;
  }

  #write(): void {
    this.#query.value = cypherFor(this.#document.mentions, this.#kb.value.trim());
    fill(this.#note);
  }

  #download(): void {
    const line = `${JSON.stringify(labelled(this.#document))}\n`;
    const href = URL.createObjectURL(new Blob([line], { type: "application/x-ndjson" }));
    html("a", { href, download: "labelled.jsonl" }).click();
    URL.revokeObjectURL(href);
    this.#onDownload?.();
  }

  async #copy(): Promise<void> {
    this.#cypher.hidden = false;
    try {
      await navigator.clipboard.writeText(this.#query.value);
      fill(this.#note, "Copied. Paste it into Neo4j Browser.");
    } catch {
      // Over plain HTTP from another machine, a page has no clipboard.
      this.#query.focus();
      this.#query.select();
      fill(this.#note, "Copy the selected query, and paste it into Neo4j Browser.");
    }
  }
}
