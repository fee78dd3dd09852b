import type { Signal } from "./signal.ts";

/** What the first stage made of the name, and of the window's others. */
export const beliefs: Signal = {
  group: "cascade",
  stage: "graph",
  columns: "belief~ nilBelief othersNil contenders",
  open({ names }) {
    const nils = names.reduce((sum, { nil }) => sum + nil, 0);
    return (contest) => (_, place) => [
      contest.beliefs[place],
      contest.nil,
      (nils - contest.nil + 0.3) / names.length,
      contest.candidates.length,
    ];
  },
};
