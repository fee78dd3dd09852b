import { withAncestors } from "../kb/types.ts";
import type { TypingModel } from "../typing/model.ts";

/** The types that a model chooses: the likeliest first, each after its ancestors. */
export function impliedTypes(model: TypingModel, chances: Float32Array): string[] {
  const chanceOf = (type: string): number => chances[model.types.indexOf(type)];
  return withAncestors(model.choose(chances).sort((a, b) => chanceOf(b) - chanceOf(a)));
}
