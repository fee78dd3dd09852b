import type { LinkedMention, Mention, Support } from "../documents/document.ts";
import type { Name } from "./names.ts";
import type { LinkOptions } from "./options.ts";
import type { Ranking } from "./ranking.ts";

const EXPLAINED_CANDIDATES = 5;

const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;

function roundedFields<T extends object>(fields: T): T {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, typeof value === "number" ? rounded(value) : value]),
  ) as T;
}

/** `/location/city` gives `/location` and `/location/city`. */
function withAncestors(types: string[]): string[] {
  const paths = types.flatMap((type) => [
    ...Array.from(type.matchAll(/(?<=.)\//g), ({ index }) => type.slice(0, index)),
    type,
  ]);
  return [...new Set(paths)];
}

/** A mention as users get it. What an earlier run wrote on it is replaced, and its other fields stay. */
export function linkedMention(
  mention: Mention,
  text: string,
  name: Name,
  ranking: Ranking,
  { topK, explain }: LinkOptions,
): LinkedMention {
  const {
    start,
    end,
    text: _text,
    entity: _gold,
    name: _name,
    score: _score,
    types: _types,
    ranking: _ranking,
    support: _support,
    unknownCandidates: _unknown,
    ...others
  } = mention;
  const winner = ranking.candidates.at(0);
  const linked: LinkedMention = {
    start,
    end,
    text: text.slice(start, end),
    entity: winner?.entity.id ?? null,
    name: winner?.entity.name ?? null,
    score: rounded(winner?.score ?? 1),
    types: withAncestors(winner?.entity.types ?? []),
    ...others,
  };
  if (name.unknownCandidates) linked.unknownCandidates = name.unknownCandidates;
  if (topK || explain) {
    linked.ranking = ranking.candidates.slice(0, topK ?? EXPLAINED_CANDIDATES).map(({ entity, score, signals }) => ({
      entity: entity.id,
      name: entity.name,
      score: rounded(score),
      ...(explain && { signals: roundedFields(signals) }),
    }));
  }
  if (explain) linked.support = (ranking.support ?? []).map(roundedFields<Support>);
  return linked;
}
