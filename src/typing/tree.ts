import type { Hierarchy } from "../../models/typing/gcn.ts";
import { withAncestors } from "../kb/types.ts";
import { compareText } from "../text/names.ts";

/** The types, each after its parent, with how many training mentions each had. */
export type TypeCounts = [type: string, count: number][];

const THRESHOLD = 0.5;

/** The commonest types. No type is commoner than its parent, and ties go by path, so none loses an ancestor. */
export function commonestTypes(counts: Map<string, number>, limit: number): TypeCounts {
  return [...counts]
    .sort(([a, m], [b, n]) => n - m || compareText(a, b))
    .slice(0, limit)
    .sort(([a], [b]) => compareText(a, b));
}

export function hierarchyOf(counts: TypeCounts): Hierarchy {
  const numbers = new Map(counts.map(([type], number) => [type, number]));
  const parents = counts.map(([type]) => numbers.get(withAncestors([type]).at(-2) ?? "") ?? -1);
  const totals = new Map<number, number>();
  for (const [type, parent] of parents.entries()) totals.set(parent, (totals.get(parent) ?? 0) + counts[type][1]);
  return { parents, priors: parents.map((parent, type) => counts[type][1] / totals.get(parent)!) };
}

/** Every type at 0.5 or more, else the best one, with their ancestors. */
export function chooseTypes(types: readonly string[], probabilities: Float32Array): string[] {
  const least = Math.min(THRESHOLD, Math.max(...probabilities));
  const reached = types.filter((_, type) => probabilities[type] >= least);
  return withAncestors(least < THRESHOLD ? reached.slice(0, 1) : reached);
}
