import { MISSING } from "../../../../models/forest.ts";
import { logitOf } from "../../../../models/probe.ts";
import { type Context, scoreSenses } from "../../../../models/sense-model.ts";
import { hashOf } from "../../../text/terms.ts";
import type { WideName } from "../names.ts";
import { joined } from "../reading.ts";
import type { Usage } from "../weights.ts";
import type { Measure, Signal } from "./signal.ts";

function measureUsage(known: Usage, { key }: WideName, context: Context): Measure {
  const model = known[hashOf(key)];
  if (!model) return () => [MISSING, MISSING, MISSING, 0];
  const { labels, counts } = model;
  const scores = scoreSenses(model, context);
  const [nil, uses] = [scores[labels.indexOf(null)] ?? 0, counts.reduce((sum, count) => sum + count)];
  return ({ entity }) => {
    const label = labels.indexOf(entity.id);
    return [scores[label] ?? 0, nil, (counts[label] ?? 0) / uses, Math.log1p(uses)];
  };
}

/** How like the passage's words are to those of the labelled uses of this name, for the entity and for NIL. */
export const usage: Signal = {
  group: "usage",
  stage: "name",
  columns: "+usage~ -nilUsage +usageShare uses",
  open: ({ weights: { usage: known }, termVector }) => known && (({ name }) => measureUsage(known, name, termVector)),
};

/** The same as the encoder reads the mention, and how like that is to the NIL uses of all names. */
export const denseUsage: Signal = {
  group: "usage",
  stage: "dense",
  columns: "+denseUsage~ -denseNilUsage denseUsageShare denseUses -nilReading",
  open({ tools }) {
    const { usage: known, nilProbe, reader } = tools.dense!;
    if (!known) return undefined;
    return (contest) => {
      const context = joined(reader.readings.get(contest)!);
      const [measure, nil] = [
        measureUsage(known, contest.name, context),
        nilProbe ? logitOf(nilProbe, context) : MISSING,
      ];
      return (candidate, place) => [...measure(candidate, place), nil];
    };
  },
};
