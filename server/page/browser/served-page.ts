import { Offsets, type Span } from "../../../src/text/offsets.ts";
import { entity, type Info } from "./api.ts";
import { DocumentView, summary } from "./document-view.ts";
import { button, fill, html } from "./dom.ts";
import { type Outcome, Session } from "./session.ts";

const NAMED_CHANGES = 3;

function describeOutcome({ linked, relinked }: Outcome): string {
  const changes = [...new Set(relinked.map(({ text, name }) => `${text} → ${name ?? "NIL"}`))];
  const more = changes.length > NAMED_CHANGES ? `, and ${changes.length - NAMED_CHANGES} more` : "";
  return (
    summary(linked) + (changes.length > 0 ? ` Relinked: ${changes.slice(0, NAMED_CHANGES).join(", ")}${more}.` : "")
  );
}

/** A selection as a mention: without the spaces around it, and in code points. */
function spanOf(text: string, { start, end }: Span): Span | undefined {
  const [selected, offsets] = [text.slice(start, end), new Offsets(text)];
  if (!selected.trim()) return undefined;
  return {
    start: offsets.toCodePoint(end - selected.trimStart().length),
    end: offsets.toCodePoint(start + selected.trimEnd().length),
  };
}

/** The page that has a server: a text to paste, link and correct. */
export class ServedPage {
  readonly element: HTMLElement;
  readonly #box = html("textarea", { rows: 2, "aria-label": "Text", placeholder: "Paste English or Chinese text" });
  readonly #profile = html("select", { change: () => this.#link() });
  readonly #status = html("p", { class: "status", role: "status" });
  readonly #view: DocumentView;
  readonly #session = new Session({
    onStart: () => this.#report("Linking…", "busy"),
    onError: ({ message }) => this.#report(`It could not be linked: ${message}`, "error"),
    onLinked: (outcome) => {
      const { linked, isNewText, relinked, added } = outcome;
      this.#view.show(linked, isNewText ? undefined : (added ?? this.#view.chosen), relinked);
      this.#report(describeOutcome(outcome));
    },
  });

  constructor({ profile, profiles, neo4jName }: Info) {
    const tools = button("add", "Add selection as a mention", () => this.#add(), { class: "quiet" });
    this.#view = new DocumentView({ describe: entity, neo4jName, editor: this.#session, tools });
    fill(
      this.#profile,
      profiles.map((name) => html("option", { selected: name === profile }, name)),
    );
    this.#box.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.#link();
    });
    addEventListener("beforeunload", (event) => {
      if (this.#session.hasUnsavedWork) event.preventDefault();
    });
    const controls = html(
      "div",
      { class: "actions" },
      button("link", "Link", () => this.#link(), { class: "primary", title: "Ctrl+Enter" }),
      html("label", {}, "Profile", this.#profile),
      this.#status,
    );
    this.element = html("main", {}, html("section", { class: "input" }, this.#box, controls), this.#view.element);
  }

  focus(): void {
    this.#box.focus();
  }

  #report(message: string, state?: "busy" | "error"): void {
    fill(this.#status, message);
    this.#status.classList.toggle("error", state === "error");
    this.#view.isBusy = state === "busy";
  }

  #link(): void {
    const { value: text } = this.#box;
    if (!text.trim()) return fill(this.#status, "Paste some text first.");
    const losesWork = this.#session.hasUnsavedWork && text !== this.#session.text;
    if (losesWork && !confirm("A new text drops your corrections, which are not downloaded. Go on?")) return;
    this.#session.link(text, this.#profile.value);
  }

  /** The keyboard can select only in the box, so a selection there counts too. */
  #add(): void {
    const { value, selectionStart: start, selectionEnd: end } = this.#box;
    const text = this.#session.text!;
    const selection = this.#view.text.selection() ?? (value === text ? { start, end } : undefined);
    const span = selection && spanOf(text, selection);
    if (span) this.#session.add(span);
    else fill(this.#status, "Select a name in the text first.");
  }
}
