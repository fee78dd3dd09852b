/** The named settings of the pipeline, the default first. */
export const PROFILES = ["balanced", "fast", "bsaed", "prior"] as const;

export type Profile = (typeof PROFILES)[number];
