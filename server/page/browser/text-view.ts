import type { LinkedDocument, LinkedMention } from "../../../src/documents/document.ts";
import { Offsets, type Span } from "../../../src/text/offsets.ts";
import { isCorrected, keyOf } from "./corrections.ts";
import { type Child, fill, html } from "./dom.ts";
import { languageOf, percent } from "./format.ts";

/** A link that scores less is marked for a second look. */
const SURE = 0.8;
const KINDS = { linked: "linked", unsure: `under ${percent(SURE)}`, nil: "NIL" };

export const kindOf = ({ entity, score }: LinkedMention): keyof typeof KINDS =>
  entity === null ? "nil" : score < SURE ? "unsure" : "linked";

export const legend = (): HTMLElement =>
  html(
    "p",
    { class: "legend" },
    Object.entries(KINDS).map(([kind, label]) => html("span", { class: `swatch ${kind}` }, label)),
  );

/** The text with its mentions. They are one stop for Tab, and the arrow keys move among them. */
export class TextView {
  readonly element = html("div", { class: "text", role: "group", "aria-label": "Linked text" });
  readonly #onChoose: (mention: LinkedMention) => void;
  #marks = new Map<LinkedMention, HTMLElement>();
  #chosen: HTMLElement | undefined;

  constructor(onChoose: (mention: LinkedMention) => void) {
    this.#onChoose = onChoose;
  }

  /** The mentions must be in text order. `changed` are those to draw the eye to. */
  show({ text, mentions }: LinkedDocument, changed: Set<LinkedMention>): void {
    const offsets = new Offsets(text);
    const pieces: Child[] = [];
    let cursor = 0;
    this.#marks = new Map();
    for (const [i, mention] of mentions.entries()) {
      // Given mentions may overlap. The later one then has what is left of its text.
      const [start, end] = [mention.start, mention.end].map((offset) => Math.max(cursor, offsets.toIndex(offset)));
      const mark = this.#mark(mention, text.slice(start, end), (event) => this.#move(event, mentions, i));
      mark.classList.toggle("changed", changed.has(mention));
      this.#marks.set(mention, mark);
      pieces.push(text.slice(cursor, start), mark);
      cursor = end;
    }
    this.element.lang = languageOf(text) ?? "";
    fill(this.element, pieces, text.slice(cursor));
  }

  choose(mention: LinkedMention | undefined): void {
    this.#chosen?.setAttribute("tabindex", "-1");
    this.#chosen?.removeAttribute("aria-current");
    const mark = (this.#chosen = mention && this.#marks.get(mention));
    if (!mark) return;
    mark.setAttribute("tabindex", "0");
    mark.setAttribute("aria-current", "true");
    // Only this box scrolls. scrollIntoView would move the page too, away from what was clicked.
    const { scrollTop, clientHeight } = this.element;
    if (mark.offsetTop < scrollTop || mark.offsetTop + mark.offsetHeight > scrollTop + clientHeight)
      this.element.scrollTop = mark.offsetTop - clientHeight / 2;
  }

  focus(): void {
    this.#chosen?.focus();
  }

  /** What the user has selected here, in string indexes. */
  selection(): Span | undefined {
    const selection = getSelection();
    const range = selection?.isCollapsed === false ? selection.getRangeAt(0) : undefined;
    if (!range || !this.element.contains(range.commonAncestorContainer)) return undefined;
    const before = new Range();
    before.setStart(this.element, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const start = before.toString().length;
    return { start, end: start + range.toString().length };
  }

  #mark(mention: LinkedMention, written: string, keydown: (event: KeyboardEvent) => void): HTMLElement {
    const answer = mention.name ?? "NIL";
    const attributes = {
      class: `${kindOf(mention)}${isCorrected(mention) ? " corrected" : ""}`,
      role: "button",
      tabindex: -1,
      "aria-label": `${mention.text}: ${answer}`,
      "data-key": `mark ${keyOf(mention)}`,
      "data-answer": answer === written ? undefined : answer,
      click: () => this.#onChoose(mention),
    };
    const mark = html("mark", attributes, written);
    mark.addEventListener("keydown", keydown);
    return mark;
  }

  #move(event: KeyboardEvent, mentions: LinkedMention[], place: number): void {
    const targets: Record<string, number | undefined> = {
      ArrowRight: place + 1,
      ArrowDown: place + 1,
      ArrowLeft: place - 1,
      ArrowUp: place - 1,
      Home: 0,
      End: mentions.length - 1,
      " ": place,
    };
    const target = targets[event.key];
    if (target === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#onChoose(mentions[target] ?? mentions[place]);
    this.focus();
  }
}
