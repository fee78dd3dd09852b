// Tags whose content has links, but is no part of the sentence around it.
const ASIDES = ["ref", "references", "gallery", "imagemap"];
// Tags whose content is not wikitext at all.
const OPAQUE =
  "pre source syntaxhighlight math chem ce score timeline graph hiero mapframe maplink templatedata includeonly style script".split(
    " ",
  );

const OPENING = new RegExp(`<!--|<(${["nowiki", ...ASIDES, ...OPAQUE].join("|")})(?=[\\s/>])[^<>]*>`, "gi");
const CLOSINGS = new Map(["nowiki", ...ASIDES, ...OPAQUE].map((name) => [name, new RegExp(`</${name}\\s*>`, "gi")]));

/** What `<nowiki/>` leaves: nothing to see, but the end of a link's trailing letters. */
export const WORD_BREAK = "\u2060";

const escaped = (text: string): string => text.replace(/[[\]{}|<>'=*#:;_]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Takes comments and extension tags out of wikitext, as MediaWiki does before it reads any bracket. */
export function stripTags(wikitext: string): { body: string; asides: string[] } {
  const asides: string[] = [];
  // Searching again for a closing tag that is not there would cost quadratic time.
  const unclosed = new Set<string>();
  let body = "";
  let position = 0;
  OPENING.lastIndex = 0;
  for (let tag = OPENING.exec(wikitext); tag; tag = OPENING.exec(wikitext)) {
    body += wikitext.slice(position, tag.index);
    position = OPENING.lastIndex;
    const name = tag[1]?.toLowerCase();
    if (name === undefined) {
      const end = wikitext.indexOf("-->", position);
      position = end < 0 ? wikitext.length : end + 3;
    } else if (tag[0].endsWith("/>") || unclosed.has(name)) {
      if (name === "nowiki") body += WORD_BREAK;
    } else {
      const closing = CLOSINGS.get(name)!;
      closing.lastIndex = position;
      const end = closing.exec(wikitext);
      if (!end) {
        unclosed.add(name);
        continue;
      }
      const content = wikitext.slice(position, end.index);
      if (name === "nowiki") body += WORD_BREAK + escaped(content);
      else if (ASIDES.includes(name) && content.includes("[[")) asides.push(content);
      position = closing.lastIndex;
    }
    OPENING.lastIndex = position;
  }
  return { body: body + wikitext.slice(position), asides };
}
