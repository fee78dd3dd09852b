/** The first is the default. `mla` is multi-label attention, `mfp` mention feature propagation, and `flat` ignores the tree. */
export const HEADS = ["mla", "mfp", "flat"] as const;
export type Head = (typeof HEADS)[number];

/** A part of the network to leave out, to measure what it adds. */
export const ABLATIONS = ["gcn", "priors", "attention"] as const;
export type Ablation = (typeof ABLATIONS)[number];
