import type { LinkedMention, Mention, Support } from "../documents/document.ts";
import { withAncestors } from "../kb/types.ts";
import type { Name } from "./names.ts";
import type { LinkOptions } from "./options.ts";
import { type Ranking, winnerOf } from "./ranking.ts";

export const EXPLAINED_CANDIDATES = 5;

/** Never -0, which JSON would not keep. */
const rounded = (value: number): number => Math.round(value * 1e4) / 1e4 + 0;

function roundedFields<T extends object>(fields: T): T {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, typeof value === "number" ? rounded(value) : value]),
  ) as T;
}

/** A mention as users get it. */
export function linkedMention(
  mention: Mention,
  text: string,
  name: Name,
  ranking: Ranking,
  { topK, explain, minScore = 0 }: LinkOptions,
): LinkedMention {
  const { start, end, given } = mention;
  const best = winnerOf(ranking);
  const winner = best && rounded(best.score) >= minScore ? best : undefined;
  const linked: LinkedMention = {
    start,
    end,
    text: text.slice(start, end),
    entity: winner?.entity.id ?? null,
    name: winner?.entity.name ?? null,
    score: rounded(winner?.score ?? ranking.nil ?? 1 - (best?.score ?? 0)),
    types: withAncestors(winner ? (winner.entity.types ?? []) : (ranking.types ?? [])),
    given,
  };
  if (winner?.entity.wikidata) linked.wikidata = winner.entity.wikidata;
  if (name.unknownCandidates) linked.unknownCandidates = name.unknownCandidates;
  if (topK || explain) {
    linked.ranking = ranking.candidates
      .slice(0, topK ?? EXPLAINED_CANDIDATES)
      .map(({ entity, score, signals, contributions }) => ({
        entity: entity.id,
        name: entity.name,
        score: rounded(score),
        ...(explain && { signals: roundedFields(signals) }),
        ...(explain && contributions && { contributions: roundedFields(contributions()) }),
      }));
  }
  if (explain) linked.support = ((winner && ranking.support) ?? []).map(roundedFields<Support>);
  return linked;
}

const RESULT_FIELDS = new Set([
  "start",
  "end",
  "text",
  "entity",
  "name",
  "score",
  "types",
  "wikidata",
  "ranking",
  "support",
  "unknownCandidates",
]);

/** What the pipeline reads of a given mention. The user's own fields stay behind, as not all can cross to a thread. */
export function bareMention({ start, end, candidates, pin }: Mention, given: number): Mention {
  return { start, end, candidates, pin, given };
}

/** Puts the user's own fields back on a linked mention. What an earlier run wrote on it is dropped. */
export function withOwnFields({ given, ...linked }: LinkedMention, mentions: Mention[] = []): LinkedMention {
  if (typeof given !== "number") return linked;
  return {
    ...linked,
    ...Object.fromEntries(Object.entries(mentions[given]).filter(([field]) => !RESULT_FIELDS.has(field))),
  };
}
