import { MAX_MENTION_LENGTH } from "../../documents/check.ts";
import type { Span } from "../../text/offsets.ts";
import type { AliasHit } from "./detector.ts";
import { CASE, GAP, GRAMMAR, type Page } from "./page.ts";
import { cutsContraction, withPunctuation } from "./surroundings.ts";

const MAX_WORDS = 7;
const CONNECTOR = /^(?:of|the|and|for|de|del|della|di|da|du|la|le|van|von|der|den|bin|al|el|s)$/;
const HONORIFIC = /^(?:mr|mrs|ms|dr|prof)$/;
const ENDS_IN_DOT = /^(?:inc|corp|co|ltd|jr|sr)$/;

/** A run of words that may be a name. */
export interface Proposal extends Span {
  first: number;
  last: number;
  hit?: AliasHit;
}

/** Whether it is all the capitalised words after "Mr." or the like, which newswire seldom has. */
export function followsHonorific({ first, last }: Proposal, page: Page): boolean {
  const goesOn = page.hasCapital(last + 1) && page.gaps[last + 1] <= GAP.space;
  return (
    first > 0 &&
    page.hasCapital(first - 1) &&
    HONORIFIC.test(page.keys[first - 1]) &&
    page.gaps[first] <= GAP.space &&
    page.cases.slice(first, last + 1).every((written) => written === CASE.title) &&
    !goesOn
  );
}

export const rangeKey = (first: number, last: number): number => first * 64 + (last - first);

/** The KB's aliases, and every run of capitalised words with each part of it. */
export function proposalsOf(page: Page, hits: AliasHit[]): Map<number, Proposal> {
  const { text, starts, ends } = page.words.original;
  const proposals = new Map<number, Proposal>();
  for (const hit of hits) {
    const { first, last, start, end, verdict } = hit;
    const isWorthAsking =
      verdict !== "no" ||
      (page.hasCapital(first) && page.gaps.slice(first + 1, last + 1).every((gap) => gap <= GAP.space));
    if (isWorthAsking) proposals.set(rangeKey(first, last), { first, last, start, end, hit });
  }
  for (let first = 0; first < starts.length; first++) {
    if (
      !page.hasCapital(first) ||
      HONORIFIC.test(page.keys[first]) ||
      (page.commonness[first] === GRAMMAR && page.cases[first] === CASE.title && page.keys[first].length > 1) ||
      (page.gaps[first] === GAP.dot && starts[first] - ends[first - 1] === 1 && page.keys[first].length === 1)
    )
      continue;
    for (
      let last = first;
      last < Math.min(starts.length, first + MAX_WORDS) && (last === first || page.gaps[last] <= GAP.space);
      last++
    ) {
      const isPart = page.hasCapital(last) || (page.cases[last] === CASE.none && page.gaps[last] === GAP.hyphen);
      if (!isPart && !CONNECTOR.test(page.keys[last])) break;
      const core = { start: starts[first], end: ends[last] };
      if (
        !isPart ||
        proposals.has(rangeKey(first, last)) ||
        core.end - core.start >= MAX_MENTION_LENGTH ||
        cutsContraction(text, core)
      )
        continue;
      const { start, end } = withPunctuation(text, core, [])!;
      proposals.set(rangeKey(first, last), {
        first,
        last,
        start,
        end: end + Number(text[end] === "." && ENDS_IN_DOT.test(page.keys[last])),
      });
    }
  }
  return proposals;
}
