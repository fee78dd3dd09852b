import { isPerson } from "../antecedents.ts";
import type { NamedSpan } from "../names.ts";
import { type Ranking, rescored, winnerOf } from "../ranking.ts";
import type { WideName } from "./names.ts";

/** With less than this, the context speaks against the owner. */
const MIN_SCORE = 0.01;

/** After "Phil Jackson", "Jackson" is no stranger and no person whom the text never names: it is as sure as he is. */
export function followOwners(spans: NamedSpan<WideName>[], rankings: Map<NamedSpan, Ranking>): void {
  const surnames = spans.filter(({ name }) => name.full?.key.endsWith(` ${name.bare}`));
  if (surnames.length === 0) return;
  const inFull = spans.filter(({ name }) => name.reworded.includes(" "));
  const winners = new Map(inFull.map((span) => [span.name, winnerOf(rankings.get(span)!)]));
  const named = new Set(Array.from(winners.values(), (winner) => winner?.entity.number));
  for (const span of surnames) {
    const ranking = rankings.get(span)!;
    const [owner, rival] = [winners.get(span.name.full!), winnerOf(ranking)?.entity];
    if (!owner || (rival && (named.has(rival.number) || !isPerson(rival)))) continue;
    const own = ranking.candidates.find(({ entity }) => entity.number === owner.entity.number);
    if (!own || own.score < MIN_SCORE || !isPerson(owner.entity)) continue;
    const scale = Math.max(Number.EPSILON, 1 - owner.score) / (1 - own.score);
    const candidates = ranking.candidates
      .map((other) => rescored(other, other === own ? owner.score : other.score * scale, "full names", scale))
      .sort((a, b) => b.score - a.score);
    const followed = { candidates, nil: ranking.nil! * scale };
    if (winnerOf(followed)?.entity === own.entity) rankings.set(span, followed);
  }
}
