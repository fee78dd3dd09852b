import type { Contest } from "../contest.ts";
import type { Scene } from "../scene.ts";
import type { FoundCandidate } from "../wide-finder.ts";

/**
 * When a signal is measured. `name`: for every candidate of every name. `graph`: for the contenders of each name that is
 * still in doubt. `mention`: for those again, at each of its mentions. `dense`: where doubt remains after that.
 */
export type Stage = "name" | "graph" | "mention" | "dense";

/** One candidate's values, in the order of the signal's columns. */
export type Measure = (candidate: FoundCandidate, place: number) => number[];

export interface Signal {
  /** What it is left out with, to see what it adds. */
  group: string;
  stage: Stage;
  /**
   * The names of its values, between spaces. After `+` or `-`, the score may only rise or fall with the value. One that
   * ends in `~` gets a second column: its lead over the best other candidate.
   */
  columns: string;
  /** Does what a window's contests share, and then what one contest's candidates do. Nothing leaves all its values missing. */
  open(scene: Scene, contests: Contest[]): ((contest: Contest) => Measure) | undefined;
}

/** Sums over entities are made in whole multiples of this, so that their order, which follows the numbering, does not count. */
export const UNIT = 1 / 4096;
