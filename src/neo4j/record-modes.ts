export const RECORD_MODES = ["links", "graph"] as const;

/** `links`: which entities each document mentions. `graph`: also its text, mentions and candidate graph. */
export type RecordMode = (typeof RECORD_MODES)[number];
