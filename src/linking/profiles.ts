/** The profiles that run a cross-encoder, which `train` fine-tunes. */
export const CROSS_PROFILES = ["accurate", "mff", "multitask"] as const;

export const TRAINED_PROFILES = ["balanced", "fast", ...CROSS_PROFILES] as const;

/** The named settings of the pipeline, the default first. */
export const PROFILES = ["balanced", "fast", "bsaed", "prior", ...CROSS_PROFILES] as const;

export type Profile = (typeof PROFILES)[number];
export type CrossProfile = (typeof CROSS_PROFILES)[number];

export const isCross = (profile: Profile | undefined): profile is CrossProfile =>
  CROSS_PROFILES.some((name) => name === profile);

/** The two ways in which `multitask` can say NIL. */
export const NIL_MODES = ["candidate", "threshold"] as const;
