import { decodeHTMLStrict } from "entities";

const FILE = 6;
const CATEGORY = 14;
const OTHER = -1;

// Every wiki knows the English names beside its own. A dump lists no aliases, so the common ones are here.
const KNOWN_NAMESPACES: [number, string][] = [
  [FILE, "file|image|文件|档案|檔案|图像|圖像|图片|圖片"],
  [CATEGORY, "category|分类|分類"],
  [OTHER, "media|special|talk|user|user talk|project|wikipedia|wp|mediawiki|template|help|portal|module|draft"],
];
const SISTER_PROJECT =
  /^(w|wikt|wiktionary|s|wikisource|q|wikiquote|b|wikibooks|n|wikinews|v|voy|c|commons|d|m|meta|mw|species|doi)$/;
const LANGUAGE_CODE = /^([a-z]{2,3}(-[a-z]+)*|simple)$/;
/** Most targets are written with nothing to decode, trim or look up. */
const PLAIN_TITLE = /^[^\s&%#:_\u200e\u200f\u202a-\u202e]+(?: [^\s&%#:_\u200e\u200f\u202a-\u202e]+)*$/;
const MEDIA_FILE = /\.(jpe?g|png|gif|svg|tiff?|webp|og[gav]|webm)$/i;

/** What `[[…]]` does with a target. */
export type Target =
  | { kind: "article"; id: string }
  /** A link out of the articles. Its label is still part of the sentence. */
  | { kind: "elsewhere" }
  /** A picture, a category or an interlanguage link, which puts nothing into the sentence. */
  | { kind: "unseen" };

export function idOfTitle(title: string): string {
  return title.replaceAll(" ", "_");
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // The sign in a title such as "100% Love" stands for itself.
    return text;
  }
}

/** A wiki's rules for titles, from the head of its dump. */
export class Site {
  language = "";
  /** The address of the main page. */
  base = "";
  /** Such as `enwiki`. */
  database = "";
  capitalisesTitles = true;
  readonly #namespaces = new Map(
    KNOWN_NAMESPACES.flatMap(([key, names]) => names.split("|").map((name) => [name, key])),
  );

  addNamespace(key: number, name: string): void {
    if (key !== 0) this.#namespaces.set(name.toLowerCase(), key);
  }

  /** For dumps too old to have `<ns>`. */
  isArticleTitle(title: string): boolean {
    return !this.#namespaces.has(title.slice(0, Math.max(0, title.indexOf(":"))).toLowerCase());
  }

  urlOf(id: string): string | undefined {
    const prefix =
      /^.*?(\/wiki\/|[?&]title=)/.exec(this.base)?.[0] ?? this.base.slice(0, this.base.lastIndexOf("/") + 1);
    return prefix ? prefix + id.replace(/[%?#&"]/g, encodeURIComponent) : undefined;
  }

  /** Reads a target as editors write it: `paris_ ,France#History` is the article `Paris_,France`. */
  target(written: string, hasLabel: boolean): Target {
    if (PLAIN_TITLE.test(written)) return { kind: "article", id: idOfTitle(this.#capitalised(written)) };
    let title = written.includes("&") ? decodeHTMLStrict(written) : written;
    if (title.includes("%")) title = percentDecoded(title);
    title = title
      .split("#", 1)[0]
      .replace(/[\u200e\u200f\u202a-\u202e]/g, "")
      .replace(/[\s_]+/g, " ")
      .trim();
    const isEscaped = title.startsWith(":");
    if (isEscaped) title = title.slice(1).trimStart();

    const colon = title.indexOf(":");
    if (colon > 0) {
      const prefix = title.slice(0, colon).trimEnd();
      const namespace = this.#namespaces.get(prefix.toLowerCase());
      if (namespace === FILE || namespace === CATEGORY || MEDIA_FILE.test(title))
        return { kind: isEscaped ? "elsewhere" : "unseen" };
      if (namespace !== undefined || SISTER_PROJECT.test(prefix)) return { kind: "elsewhere" };
      if (LANGUAGE_CODE.test(prefix)) return { kind: isEscaped || hasLabel ? "elsewhere" : "unseen" };
    }
    return title === "" ? { kind: "elsewhere" } : { kind: "article", id: idOfTitle(this.#capitalised(title)) };
  }

  #capitalised(title: string): string {
    if (!this.capitalisesTitles || title.charCodeAt(0) < 0x61) return title;
    const [first] = title;
    const capital = first.toUpperCase();
    // MediaWiki leaves alone letters such as ß, whose capital is two letters, and Georgian, which titles never capitalise.
    return capital.length !== first.length || /[\u10d0-\u10ff]/.test(first)
      ? title
      : capital + title.slice(first.length);
  }
}
