import { type BsaedTools, contenders, rankWindow, unopposed } from "./bsaed.ts";
import { Carry } from "./carry.ts";
import type { Explainer } from "./explain.ts";
import type { Name, NamedSpan } from "./names.ts";
import type { Ranking } from "./ranking.ts";
import { contextOf, windowsOf } from "./windows.ts";

/** Ranks every mention of a document, window by window. */
export async function rankCollectively(
  text: string,
  spans: NamedSpan[],
  tools: BsaedTools,
  explainer?: Explainer,
): Promise<Map<NamedSpan, Ranking>> {
  const rankings = new Map<NamedSpan, Ranking>();
  const carry = new Carry<Name>(spans, ({ text: written }, entity) => ({
    text: written,
    candidates: [{ entity, prior: 1 }],
  }));
  for (const window of windowsOf(text, spans, (name) => contenders(name).length)) {
    const names = new Set(window.spans.map(({ name }) => name));
    const hasChoice = window.spans.some(({ name }) => contenders(name).length > 1);
    const members = [...names, ...carry.into(names, window.spans[0].start)];
    const result = hasChoice || explainer ? await rankWindow(members, contextOf(text, window), tools) : undefined;
    if (result)
      explainer?.addSupport(
        result.graph,
        result.importance,
        [...result.rankings].filter(([name]) => names.has(name)),
      );
    for (const span of window.spans) {
      const ranking = result?.rankings.get(span.name) ?? unopposed(span.name);
      rankings.set(span, ranking);
      carry.note(span.name, ranking);
    }
  }
  return rankings;
}
