// Reads what a saved Baidu Baike page shows.
import { unescape } from "node:querystring";
import { Parser } from "htmlparser2";
import { type Attribute, TAG } from "./attributes.ts";

/** A link to an entry. Without a number, it leads to the first sense of its title. */
export interface InnerLink {
  title: string;
  number: string | undefined;
  anchor: string;
}

export interface Page {
  title: string;
  number: string | undefined;
  /** What tells it from its namesakes. */
  sense: string;
  summary: string;
  synonyms: string[];
  /** The infobox and the tags. */
  attributes: Attribute[];
  paragraphs: string[];
  /** The anchors that are in neither a paragraph nor the infobox, but in a table or a cast list. */
  looseAnchors: string[];
  links: InnerLink[];
  /** Its list of senses, in order. Null stands for the page itself. */
  senses: (InnerLink | null)[];
  /** Whether it is no entry, but only lists the senses of its title. */
  isList: boolean;
}

/** By class. Since 2023 a class ends in a hash that changes with each release of the site, so only its stem counts. */
const ROLES = {
  // Pictures, controls and the site's own recommendations.
  unseen:
    "lemma-picture lemmaPicture lemma-album lemmaAlbum toggle lemmaWgt-focusAndRelation multi-video-module albumName authorityListPrompt",
  summary: "lemma-summary lemmaSummary",
  content: "main-content J-lemma-content dl-baseinfo",
  paragraph: "para",
  predicate: "name itemName",
  value: "value itemValue",
  infobox: "basic-info basicInfo",
  tag: "taglist",
  synonym: "viewTip-fromTitle",
  senses: "polysemantList-wrapper",
  selected: "selected",
  sense: "lemma-desc lemmaDescText",
  list: "lemmaWgt-subLemmaListTitle",
};

type Role = keyof typeof ROLES | "title" | "link";

const BY_CLASS = new Map(
  Object.entries(ROLES).flatMap(([role, names]) => names.split(" ").map((name) => [name, role as Role])),
);
const BY_TAG = new Map<string, Role>([
  ...["script", "style", "sup"].map((tag): [string, Role] => [tag, "unseen"]),
  ["h1", "title"],
]);
const ITEM = /^(?:(?:https?:)?\/\/baike\.baidu\.com)?\/item\/([^/?#]*)(?:\/(\d+))?/;
/** Where a page gives its own number, the surest first. A bare `lemmaId` in an old page's scripts is another number. */
const OWN_NUMBER = [
  /newLemmaId\W{1,4}(\d+)/i,
  /"lemmaId": ?"?(\d+)/,
  /\/(?:historylist|pic)\/[^/"]+\/(\d+)/,
  /\/planet\/talk\?lemmaId=(\d+)/,
];

function linkOf(href: string, anchor: string): InnerLink {
  const [, title, number] = ITEM.exec(href)!;
  return { title: unescape(title), number: number === "0" ? undefined : number, anchor };
}

class PageReader {
  readonly page: Omit<Page, "number"> = {
    title: "",
    sense: "",
    summary: "",
    isList: false,
    synonyms: [],
    attributes: [],
    paragraphs: [],
    looseAnchors: [],
    links: [],
    senses: [],
  };
  readonly #open: { role: Role | undefined; start: number; href: string }[] = [];
  readonly #depths = new Map<Role | undefined, number>();
  readonly #texts: string[] = [];
  #predicate = "";
  /** How many links the page had when the open value began. */
  #linksBefore = 0;

  onopentag(tag: string, { class: classes = "", href = "" }: Record<string, string | undefined>): void {
    const byClass = classes.split(/\s+/).map((name) => BY_CLASS.get(name.split("_", 1)[0]));
    const role =
      BY_TAG.get(tag) ??
      (tag === "a" && ITEM.test(href) && !byClass.includes("unseen") ? "link" : byClass.find(Boolean));
    if (tag === "br") this.ontext(this.#isIn("value") ? "、" : " ");
    // A long value comes cut short, and then whole within itself.
    if (role === "value" && this.#isIn("value")) this.page.links.length = this.#linksBefore;
    if (role === "value") this.#linksBefore = this.page.links.length;
    this.#open.push({ role, start: this.#texts.length, href });
    this.#depths.set(role, (this.#depths.get(role) ?? 0) + 1);
  }

  ontext(text: string): void {
    if (!this.#isIn("unseen")) this.#texts.push(text);
  }

  onclosetag(): void {
    const { role, start, href } = this.#open.pop() ?? {};
    if (!role) return;
    this.#depths.set(role, this.#depths.get(role)! - 1);
    if (this.#isIn(role) ? role !== "value" : role === "unseen") return;
    const text = this.#texts.slice(start).join("");
    this.#take(role, text.replace(/[\s\0]+/g, " ").trim(), href!);
  }

  #isIn(role: Role): boolean {
    return Boolean(this.#depths.get(role));
  }

  #take(role: Role, text: string, href: string): void {
    const { page } = this;
    const isInInfobox = this.#isIn("infobox");
    if (role === "title" || role === "summary" || role === "sense") page[role] ||= text;
    else if (role === "paragraph") page.paragraphs.push(text);
    else if (role === "synonym") page.synonyms.push(text);
    else if (role === "tag") page.attributes.push([TAG, text]);
    else if (role === "list") page.isList = true;
    else if (role === "predicate" && isInInfobox) this.#predicate = text.replaceAll(" ", "");
    else if (role === "value" && this.#predicate) {
      page.attributes.push([this.#predicate, text.replace(/ ?、[ 、]*/g, "、").replace(/^、|、$/g, "")]);
      this.#predicate = "";
    } else if (role === "selected" && this.#isIn("senses")) {
      page.sense = text;
      page.senses.push(null);
    } else if (role === "link" && this.#isIn("senses")) page.senses.push(linkOf(href, text));
    else if (role === "link" && text && !this.#isIn("tag")) {
      const isInText = isInInfobox || this.#isIn("paragraph");
      if (!isInText && !this.#isIn("content")) return;
      page.links.push(linkOf(href, text));
      if (!isInText) page.looseAnchors.push(text);
    }
  }
}

export function readPage(html: string): Page {
  const reader = new PageReader();
  new Parser(reader).end(html);
  const number = OWN_NUMBER.map((pattern) => pattern.exec(html)?.[1]).find(Boolean);
  return { ...reader.page, number };
}
