import { sharesOf } from "../../../models/cross/heads.ts";
import type { Ranking } from "../ranking.ts";
import { type Reading, rankingOf } from "./reader.ts";

export interface Cutoff {
  /** The paper's K: without a NIL candidate, the match probability that a link needs. */
  threshold?: number;
  /** Turns the link head's logits into probabilities over a mention's options. */
  sharpness: number;
}

export function multitaskRanker({ threshold, sharpness }: Cutoff): (reading: Reading) => Ranking {
  const bar = threshold && Math.log(threshold / (1 - threshold));
  return (reading) => {
    const logits = reading.options.map(({ option, signals: { match } }) => (option ? match : (bar ?? match)));
    return rankingOf(reading, sharesOf(logits.map((logit) => sharpness * logit)));
  };
}
