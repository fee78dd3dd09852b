import { isPerson } from "../antecedents.ts";
import type { NamedSpan } from "../names.ts";
import { type Ranking, rescored, winnerOf } from "../ranking.ts";
import type { WideName } from "./names.ts";

/** With less than this, the context speaks against the owner. */
const MIN_SCORE = 0.01;

/** After "Phil Jackson", "Jackson" is no stranger, however many bear the name: it is as sure as he is. */
export function followOwners(spans: NamedSpan<WideName>[], rankings: Map<NamedSpan, Ranking>): void {
  let byName: Map<WideName, Ranking> | undefined;
  for (const span of spans) {
    const { full, bare } = span.name;
    const ranking = rankings.get(span)!;
    if (!full || winnerOf(ranking) || !full.key.endsWith(` ${bare}`)) continue;
    byName ??= new Map(spans.map((other) => [other.name, rankings.get(other)!]));
    const owner = byName.has(full) ? winnerOf(byName.get(full)!) : undefined;
    const own = ranking.candidates.find(({ entity }) => entity.number === owner?.entity.number);
    if (!owner || !own || own.score < MIN_SCORE || !isPerson(owner.entity)) continue;
    const scale = Math.max(Number.EPSILON, 1 - owner.score) / (1 - own.score);
    const candidates = ranking.candidates
      .map((other) => rescored(other, other === own ? owner.score : other.score * scale, "full names", scale))
      .sort((a, b) => b.score - a.score);
    const followed = { candidates, nil: ranking.nil! * scale };
    if (winnerOf(followed)) rankings.set(span, followed);
  }
}
