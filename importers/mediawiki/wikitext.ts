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

const BRACKET = /\[\[(?!\[)|\]\]|\{\{|\}\}|-\{(?!\{)|\}-/g;
const TOKEN = new RegExp(`${BRACKET.source}|\\|`, "g");
// Most brackets hold no others, and are read in one step.
const LINK_CONTENT = /[^[\]{}]*\]\]/y;
const TEMPLATE_CONTENT = /[^[\]{}]*\}\}/y;
const OPENERS = new Map([
  ["]]", "[["],
  ["}}", "{{"],
  ["}-", "-{"],
]);
const LINK_TRAIL = /\p{Ll}+/uy;
const UNTIDY = /[[<&'_\u2060]|[^\S ]|  /;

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

/** The token that ends at an index. */
function tokenBefore(source: string, end: number): string {
  switch (source[end - 1]) {
    case "[":
      return "[[";
    case "]":
      return "]]";
    case "}":
      return "}}";
    case "-":
      return "}-";
    case "{":
      return source[end - 2] === "{" ? "{{" : "-{";
    default:
      return "|";
  }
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
      const tokens = this.#stack.length > 1 ? TOKEN : BRACKET;
      tokens.lastIndex = this.#position;
      const frame = this.#stack.at(-1)!;
      if (!tokens.test(source)) {
        frame.text += source.slice(this.#position);
        break;
      }
      const end = tokens.lastIndex;
      const token = tokenBefore(source, end);
      frame.text += source.slice(this.#position, end - token.length);
      this.#position = end;
      if (token === "|") {
        frame.parts.push(frame.text);
        frame.text = "";
      } else if (OPENERS.has(token)) this.#close(token);
      else if (this.#stack.length >= MAX_DEPTH) frame.text += token;
      else {
        const words = token === "[[" ? this.#innermostLink() : token === "{{" ? this.#innermostTemplate() : undefined;
        if (words === undefined) this.#open(token);
        else frame.text += words;
      }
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

  /** Takes the content of the bracket just opened, if that is all plain text. */
  #plainContent(pattern: RegExp): string | undefined {
    const start = (pattern.lastIndex = this.#position);
    if (!pattern.test(this.#source)) return undefined;
    this.#position = pattern.lastIndex;
    return this.#source.slice(start, this.#position - 2);
  }

  #innermostLink(): string | undefined {
    const content = this.#plainContent(LINK_CONTENT);
    const pipe = content?.indexOf("|") ?? -1;
    return content && this.#link(pipe < 0 ? [content] : [content.slice(0, pipe), content.slice(pipe + 1)]);
  }

  #innermostTemplate(): string | undefined {
    const content = this.#plainContent(TEMPLATE_CONTENT);
    const pipe = content?.indexOf("|") ?? -1;
    return content && this.#template(pipe < 0 ? content : content.slice(0, pipe), () => content.split("|").slice(1));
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
    const words =
      opener === "[["
        ? this.#link(parts)
        : opener === "{{"
          ? this.#template(parts[0], () => parts.slice(1))
          : renderVariants(parts);
    if (words === "") this.#hideAnchors(anchorsBefore);
    this.#stack.at(-1)!.text += words;
  }

  #hideAnchors(from: number): void {
    for (const anchor of this.#seenAnchors.splice(from)) this.page.unseenAnchors.push(anchor);
  }

  #template(written: string, parts: () => string[]): string {
    const name = templateName(written);
    this.page.templates.add(name);
    if (this.#stack.length === 1 && this.#position <= this.#leadEnd) this.page.leadTemplates.push(name);
    return renderTemplate(name, parts);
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
    const label =
      parts.length > 2
        ? parts.slice(1).join("|")
        : (parts[1] ?? (written.includes(":") ? written.replace(/^\s*:/, "") : written));
    if (target.kind === "elsewhere") return label;

    const words = label + this.#trail(label);
    const anchor = (UNTIDY.test(words) ? plainText(words).replace(/\s+/g, " ") : words).trim();
    this.page.hyperlinks.push({ target: target.id, anchor });
    this.#seenAnchors.push(anchor);
    return words;
  }

  /** Takes the letters after a link, which belong to its anchor. */
  #trail(label: string): string {
    const start = (LINK_TRAIL.lastIndex = this.#position);
    if (this.#source.charCodeAt(start) < 0x61 || !LINK_TRAIL.test(this.#source) || /\p{sc=Han}$/u.test(label.slice(-2)))
      return "";
    this.#position = LINK_TRAIL.lastIndex;
    return this.#source.slice(start, this.#position);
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
