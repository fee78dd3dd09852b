import type { Hyperlink } from "../../src/kb/records.ts";
import { plainText } from "./prose.ts";
import type { Site } from "./site.ts";
import { stripTags } from "./tags.ts";
import { renderTemplate, templateName } from "./templates.ts";
import { renderVariants } from "./variants.ts";

// Text is copied once for each level that encloses it, so this keeps the cost linear. Deeper brackets are plain text.
const MAX_DEPTH = 40;
// MediaWiki's titles have at most 255 bytes.
const MAX_TARGET_LENGTH = 500;

const TOKEN = /\[\[(?!\[)|\]\]|\{\{|\}\}|-\{(?!\{)|\}-|\|/g;
const OPENERS = new Map([
  ["]]", "[["],
  ["}}", "{{"],
  ["}-", "-{"],
]);
const LINK_TRAIL = /\p{Ll}+/uy;

export interface RenderedPage {
  /** The text with links, templates and variants replaced by their words. Emphasis, lists and tables remain. */
  markup: string;
  /** Every link to an article, those in infoboxes, captions and notes too. */
  hyperlinks: Hyperlink[];
  /** The anchors that `markup` does not show. */
  unseenAnchors: string[];
  templates: Set<string>;
  /** Those above the first heading, and within no other. */
  leadTemplates: string[];
}

/** An open bracket, with its content so far. */
interface Frame {
  opener: string;
  /** The finished parts before the last pipe. */
  parts: string[];
  text: string;
  /** How many of `#seenAnchors` came before it. */
  anchorsBefore: number;
}

/** Renders brackets innermost first, in one pass. */
class Renderer {
  readonly page: RenderedPage = {
    markup: "",
    hyperlinks: [],
    unseenAnchors: [],
    templates: new Set(),
    leadTemplates: [],
  };
  readonly #site: Site;
  readonly #seenAnchors: string[] = [];
  readonly #stack: Frame[] = [];
  #source = "";
  #position = 0;
  #leadEnd = 0;

  constructor(site: Site) {
    this.#site = site;
  }

  render(source: string, leadEnd = 0): string {
    this.#leadEnd = leadEnd;
    this.#source = source;
    this.#position = 0;
    this.#open("");
    for (;;) {
      TOKEN.lastIndex = this.#position;
      const match = TOKEN.exec(source);
      const frame = this.#stack.at(-1)!;
      frame.text += source.slice(this.#position, match?.index);
      if (!match) break;
      const token = match[0];
      this.#position = TOKEN.lastIndex;
      if (token === "|" && this.#stack.length > 1) {
        frame.parts.push(frame.text);
        frame.text = "";
      } else if (OPENERS.has(token)) this.#close(token);
      else if (token !== "|" && this.#stack.length < MAX_DEPTH) this.#open(token);
      else frame.text += token;
    }
    this.#abandonAbove(0);
    return this.#stack.pop()!.text;
  }

  /** Renders text for its links alone. */
  renderAside(source: string): void {
    const anchorsBefore = this.#seenAnchors.length;
    this.render(source);
    this.#hideAnchors(anchorsBefore);
  }

  #open(opener: string): void {
    this.#stack.push({ opener, parts: [], text: "", anchorsBefore: this.#seenAnchors.length });
  }

  /** Brackets that were never closed are plain text. */
  #abandonAbove(depth: number): void {
    while (this.#stack.length > depth + 1) {
      const { opener, parts, text } = this.#stack.pop()!;
      this.#stack.at(-1)!.text += opener + [...parts, text].join("|");
    }
  }

  #close(closer: string): void {
    const opener = OPENERS.get(closer);
    const depth = this.#stack.findLastIndex((frame) => frame.opener === opener);
    if (depth < 0) {
      this.#stack.at(-1)!.text += closer;
      return;
    }
    this.#abandonAbove(depth);
    const { parts, text, anchorsBefore } = this.#stack.pop()!;
    parts.push(text);
    const words = opener === "[[" ? this.#link(parts) : opener === "{{" ? this.#template(parts) : renderVariants(parts);
    if (words === "") this.#hideAnchors(anchorsBefore);
    this.#stack.at(-1)!.text += words;
  }

  #hideAnchors(from: number): void {
    for (const anchor of this.#seenAnchors.splice(from)) this.page.unseenAnchors.push(anchor);
  }

  #template(parts: string[]): string {
    const name = templateName(parts[0]);
    this.page.templates.add(name);
    if (this.#stack.length === 1 && this.#position <= this.#leadEnd) this.page.leadTemplates.push(name);
    return renderTemplate(name, parts.slice(1));
  }

  #link(parts: string[]): string {
    const written = parts[0];
    if (written.length > MAX_TARGET_LENGTH || /[\n[\]{}<>]/.test(written)) return parts.at(-1)!;
    const target = this.#site.target(written, parts.length > 1);
    if (target.kind === "unseen") {
      // A caption that ends in a web link ends in three brackets.
      if (this.#source[this.#position] === "]") this.#position++;
      return "";
    }
    const label = parts.length > 1 ? parts.slice(1).join("|") : written.replace(/^\s*:/, "");
    if (target.kind === "elsewhere") return label;

    LINK_TRAIL.lastIndex = this.#position;
    const trail = /\p{sc=Han}$/u.test(label.slice(-2)) ? "" : (LINK_TRAIL.exec(this.#source)?.[0] ?? "");
    this.#position += trail.length;
    const anchor = plainText(label + trail)
      .replace(/\s+/g, " ")
      .trim();
    this.page.hyperlinks.push({ target: target.id, anchor });
    this.#seenAnchors.push(anchor);
    return label + trail;
  }
}

/** Finds a page's links, templates and words, in time linear in its length. */
export function renderWikitext(wikitext: string, site: Site): RenderedPage {
  const renderer = new Renderer(site);
  const { body, asides } = stripTags(wikitext);
  renderer.page.markup = renderer.render(body, body.indexOf("\n==") + 1 || Infinity);
  for (const aside of asides) {
    const inner = stripTags(aside);
    for (const source of [inner.body, ...inner.asides]) renderer.renderAside(source);
  }
  return renderer.page;
}
