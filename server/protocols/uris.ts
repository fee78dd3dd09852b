import type { KbEntity } from "../../src/kb/knowledge-base.ts";

const OWN_PREFIX = "urn:sixhop:entity:";
const WIKIDATA = /^https?:\/\/www\.wikidata\.org\//;
export const WEB_URL = /^https?:\/\//i;

/** A name as the last part of a URI. Brackets, commas and slashes stay, as in DBpedia's. */
const encoded = (name: string): string => encodeURI(name.toWellFormed()).replace(/[?#]/g, encodeURIComponent);

/** A URI with what it cannot hold encoded, and what is encoded already left as it is. */
const mended = (uri: string): string =>
  uri.toWellFormed().replace(/[^\w\-.~:/?#[\]@!$&'()*+,;=%]|%(?![0-9a-f]{2})/giu, encodeURIComponent);

export const identifierSpace = (prefix: string | undefined): string => mended(prefix ?? OWN_PREFIX);

export function entityUri({ id, url, wikidata }: KbEntity, prefix: string | undefined): string {
  const own = prefix === undefined && [url ?? "", id].find((text) => WEB_URL.test(text));
  if (own) return mended(own);
  return identifierSpace(prefix) + encoded(WIKIDATA.test(prefix ?? "") ? (wikidata ?? id) : id);
}

export const TYPE_SPACE = "urn:sixhop:type:";

export const typeUri = (type: string): string => TYPE_SPACE + encoded(type);

/** What GERBIL takes for an entity that no KB has. */
export const nilUri = (name: string): string => `http://aksw.org/notInWiki/${encoded(name.replace(/\s+/g, "_"))}`;
