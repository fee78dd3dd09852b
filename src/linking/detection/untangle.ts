import { GAP, type Page } from "./page.ts";
import { type Proposal, rangeKey } from "./proposals.ts";

/** Words that open a sentence as somebody's first name as often as not. */
const FIRST_NAME =
  /^(?:art|bill|bob|carol|chip|chuck|cliff|dawn|dean|drew|faith|frank|gene|grace|grant|guy|harry|hope|jack|joy|mark|max|may|mike|miles|nick|pat|penny|ray|rich|rob|robin|rose|sally|sandy|sue|victor|will)$/;

/** Greetings and orders, which open a message with a capital just before a name. */
const OPENER =
  /^(?:hi|hello|hey|dear|thanks|cheers|cc|ask|call|tell|ping|email|message|phone|contact|invite|remind|notify|meet|see|check|use|try|deploy|restart|install|update|upgrade|fix|visit|join|add|remove|assign|send|let|give)$/;

/** What is known to be a name before the trees are asked. */
export interface Certainties {
  isSure: (proposal: Proposal) => boolean;
  /** The last words of the text's longer names. */
  surnames: Set<string>;
}

/**
 * The names within a run of capitals that is no alias: "Paris-Berlin" has two, and "Ping Acme" and "Later Smith" one each.
 * A run with any other word, such as "Berlin Logistics", is one name.
 */
export function untangled(
  run: Proposal,
  page: Page,
  proposals: Map<number, Proposal>,
  { isSure, surnames }: Certainties,
): Proposal[] {
  if (run.hit) return [run];
  const rest = run.last > run.first && proposals.get(rangeKey(run.first + 1, run.last));
  if (rest && page.gaps[run.first] >= GAP.quote && OPENER.test(page.keys[run.first])) return [rest];
  const opensSentence =
    page.gaps[run.first] >= GAP.quote && page.commonness[run.first] > 0 && !FIRST_NAME.test(page.keys[run.first]);
  const isJoined = page.gaps.slice(run.first + 1, run.last + 1).every((gap) => gap === GAP.hyphen);
  const parts: Proposal[] = [];
  for (let first = run.first; first <= run.last; first++) {
    let part: Proposal | undefined;
    for (let last = run.last; last >= first && !part; last--) {
      const piece = proposals.get(rangeKey(first, last));
      const isSurname =
        opensSentence && first === run.first + 1 && first === run.last && surnames.has(page.keys[first]);
      if (
        piece &&
        (isSure(piece) || (isJoined && piece.hit?.verdict === "yes" && page.commonness[first] < 2) || isSurname)
      )
        part = piece;
    }
    if (part) first = parts[parts.push(part) - 1].last;
    else if (first > run.first || !opensSentence) return [run];
  }
  return parts.length > 0 ? parts : [run];
}
