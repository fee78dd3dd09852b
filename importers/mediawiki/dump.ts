import { decodeXML } from "entities";
import { SaxesParser, type SaxesTagPlain } from "saxes";
import { InputError, type Place } from "../../src/errors.ts";
import { CutShortError } from "../../src/files/bytes.ts";
import { NOT_UTF8 } from "../../src/files/lines.ts";
import type { Cutter, ImportFile } from "../importer.ts";
import type { Site } from "./site.ts";

// MediaWiki's own limit for a page is 2 MB.
const MAX_ELEMENT_BYTES = 64 << 20;

export interface Page {
  title: string;
  /** Undefined in dumps from before 2012. */
  namespace?: number;
  /** The target as the dump's `<redirect>` names it. */
  redirect?: string;
  /** Of the newest revision. */
  wikitext: string;
  place: Place;
}

/** Turns the events of a MediaWiki export into pages, and its `<siteinfo>` into a `Site`. */
class DumpParser {
  readonly pages: Page[] = [];
  isComplete = false;
  readonly #xml = new SaxesParser();
  readonly #file: string;
  readonly #site: Site;
  readonly #open: string[] = [];
  #text = "";
  #bytesInElement = 0;
  #page: Page;
  #revision = { timestamp: "", wikitext: "" };
  #newestTimestamp = "";

  constructor(file: string, site: Site) {
    this.#file = file;
    this.#site = site;
    this.#page = { title: "", wikitext: "", place: this.place };
    this.#xml.on("opentag", (tag) => this.#enter(tag));
    this.#xml.on("closetag", (tag) => this.#leave(tag));
    this.#xml.on("text", (text) => (this.#text += text));
    this.#xml.on("cdata", (text) => (this.#text += text));
    this.#xml.on("error", ({ message }) => {
      throw new InputError(`malformed XML: ${message.replace(/^\d+:\d+: /, "")}`, this.place);
    });
  }

  get place(): Place {
    return { file: this.#file, line: this.#xml.line };
  }

  /** Reads the dump's head, and goes on as if the pages up to some line had followed it. */
  skipTo(head: string, line: number): void {
    this.#xml.write(head);
    this.#xml.line = line;
  }

  write(text: string, bytes: Buffer): void {
    // The parser must see a CR to make it a line break, and a NUL to refuse it.
    const isPlain = !bytes.includes(0) && !bytes.includes("\r");
    this.#bytesInElement += bytes.length;
    if (this.#bytesInElement > MAX_ELEMENT_BYTES) {
      throw new InputError(`an element is over the limit of ${MAX_ELEMENT_BYTES >> 20} MB`, this.place);
    }
    let position = 0;
    // Nearly all of a dump is wikitext with no tag in it, which can pass the parser by, three times as fast.
    for (let start = isPlain ? text.indexOf("<text ") : -1; start >= 0; start = text.indexOf("<text ", position)) {
      start = text.indexOf(">", start) + 1;
      const end = text.indexOf("<", start);
      if (start === 0 || end < 0) break;
      this.#xml.write(text.slice(position, start - 1));
      const depth = this.#open.length;
      this.#xml.write(">");
      position = start;
      if (this.#open.length <= depth) continue;
      const content = text.slice(start, (position = end));
      this.#text += decodeXML(content);
      for (let at = content.indexOf("\n"); at >= 0; at = content.indexOf("\n", at + 1)) this.#xml.line++;
    }
    this.#xml.write(text.slice(position));
  }

  #enter({ name, attributes }: SaxesTagPlain): void {
    if (this.#open.length === 0) {
      if (name !== "mediawiki") throw new InputError(`expected a MediaWiki export, found <${name}>`, this.place);
      this.#site.language = attributes["xml:lang"] ?? "";
    }
    this.#open.push(name);
    this.#text = "";
    this.#bytesInElement = 0;
    if (name === "page") {
      this.#page = { title: "", wikitext: "", place: this.place };
      this.#newestTimestamp = "";
    } else if (name === "revision") this.#revision = { timestamp: "", wikitext: "" };
    else if (name === "redirect") this.#page.redirect = attributes.title;
  }

  #leave({ name, attributes }: SaxesTagPlain): void {
    this.#open.pop();
    this.isComplete = this.#open.length === 0;
    const text = this.#text;
    switch (`${this.#open.at(-1)}/${name}`) {
      case "siteinfo/base":
        this.#site.base = text;
        break;
      case "siteinfo/dbname":
        this.#site.database = text;
        break;
      case "siteinfo/case":
        this.#site.capitalisesTitles = text === "first-letter";
        break;
      case "namespaces/namespace":
        this.#site.addNamespace(Number(attributes.key), text);
        break;
      case "page/title":
        this.#page.title = text;
        break;
      case "page/ns":
        this.#page.namespace = Number(text);
        break;
      case "revision/timestamp":
        this.#revision.timestamp = text;
        break;
      case "revision/text":
        this.#revision.wikitext = text;
        break;
      case "page/revision":
        if (this.#revision.timestamp < this.#newestTimestamp) break;
        this.#newestTimestamp = this.#revision.timestamp;
        this.#page.wikitext = this.#revision.wikitext;
        break;
      case "mediawiki/page":
        if (this.#page.title === "") throw new InputError("the page has no title", this.#page.place);
        this.pages.push(this.#page);
    }
  }
}

/** Streams a dump's pages, those of each chunk together. `site` is filled before the first page. */
export async function* readPages(
  { bytes, name, head, linesBefore, isLast }: ImportFile,
  site: Site,
): AsyncIterable<Page[]> {
  const parser = new DumpParser(name, site);
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  parser.skipTo(head, linesBefore + 1);
  for await (const chunk of bytes) {
    let text: string;
    try {
      text = utf8.decode(chunk, { stream: true });
    } catch {
      const lines = chunk
        .toString()
        .replace(/^\ufffd+/, "")
        .split("\ufffd", 1)[0]
        .split("\n").length;
      throw new InputError(NOT_UTF8, { file: name, line: parser.place.line! + lines - 1 });
    }
    parser.write(text, chunk);
    yield parser.pages.splice(0);
  }
  if (isLast && !parser.isComplete) throw new CutShortError(parser.place);
}

const PAGE_END = "</page>";

export const PAGE_CUTTER: Cutter = {
  end(bytes) {
    const at = bytes.lastIndexOf(PAGE_END);
    const isOpen = (opener: string, closer: string): boolean =>
      bytes.lastIndexOf(opener, at) > bytes.lastIndexOf(closer, at);
    // Within a comment or CDATA, which MediaWiki itself never writes, that tag is only text.
    const isText = bytes.includes("<!") && (isOpen("<!--", "-->") || isOpen("<![CDATA[", "]]>"));
    return at < 0 || isText ? 0 : at + PAGE_END.length;
  },
  mark: "</page",
  head: (first) =>
    first
      .toString()
      .replace(/<page[\s>].*/s, "")
      .trim(),
};
