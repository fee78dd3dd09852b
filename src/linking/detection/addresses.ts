import type { Span } from "../../text/offsets.ts";

const MAY_HAVE_ONE = /@|:\/\/|www\./;
const ADDRESS = /(?:\bhttps?:\/\/|\bwww\.)[!#-&(*-;=?-Z_a-z~]+|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/g;

/** The found names that are no piece of a URL or an e-mail address. A KB may have a whole one as an alias. */
export function outsideAddresses<Found extends Span>(text: string, found: Found[]): Found[] {
  if (!MAY_HAVE_ONE.test(text)) return found;
  const [inside, ends] = [new Uint8Array(text.length), new Map<number, number>()];
  for (const { 0: address, index } of text.matchAll(ADDRESS)) {
    inside.fill(1, index, index + address.length);
    ends.set(index, index + address.search(/\w\W*$/) + 1);
  }
  return found.filter(({ start, end }) => !inside[start] || end >= (ends.get(start) ?? Infinity));
}
