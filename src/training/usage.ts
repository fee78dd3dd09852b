// Learns how the labelled documents use each name.
import { fitSenses, type Use } from "../../models/sense-model.ts";
import { spanKey } from "../evaluation/evaluation.ts";
import type { OnProgress } from "../kb/build/report.ts";
import type { Observer } from "../linking/learned/cascade.ts";
import type { Usage, Weights } from "../linking/learned/weights.ts";
import { hashOf } from "../text/terms.ts";
import { type Course, FOLDS } from "./course.ts";
import { breathe } from "./lessons.ts";
import { spread } from "./split.ts";

/** The cost of a name's model grows with the cube of this. */
export const MAX_USES = 200;

export type FoldedUse = Use & { fold: number };

/** The models of some names, by match key: without each fold, and last with them all. */
export async function fitUsage(byName: Map<string, FoldedUse[]>): Promise<Usage[]> {
  const usages = Array.from({ length: FOLDS + 1 }, (): Usage => ({}));
  for (const [key, all] of byName) {
    const uses = spread(all, MAX_USES);
    const subsets = usages.map((_, unseen) => [...uses.keys()].filter((i) => uses[i].fold !== unseen));
    for (const [unseen, model] of fitSenses(uses, subsets).entries()) if (model) usages[unseen][hashOf(key)] = model;
    await breathe();
  }
  return usages;
}

/** From the words of each passage. A label that a passage repeats for a name counts once. */
export async function learnUsage(course: Course, weights: Weights, onProgress?: OnProgress): Promise<Usage[]> {
  const byName = new Map<string, FoldedUse[]>();
  let done = 0;
  for (const [example, fold] of course.folded()) {
    if (fold === FOLDS) break;
    const labels = new Map(example.mentions.map((mention) => [spanKey(mention), mention.entity]));
    const see: Observer["see"] = ({ name }, { spans, termVector: context }) => {
      const own = spans.filter((span) => span.name === name).map((span) => labels.get(spanKey(span)));
      for (const label of new Set(own))
        if (label !== undefined) byName.getOrInsert(name.key, []).push({ context, label, fold });
    };
    await course.rank(example, { weights, observer: { level: "name", see } });
    onProgress?.({ stage: "learning the names' uses", fraction: ++done / course.training.length });
    await breathe();
  }
  return fitUsage(byName);
}
