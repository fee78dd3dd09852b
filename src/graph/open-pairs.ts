import { lowestBit, MAX_BALLS, WORDS } from "./ball-set.ts";

/** The pairs whose distance is not yet known, as the balls of one side see them. */
export class OpenPairs {
  /** [ball × WORDS]: a bit for each opposite ball whose pair with this one is open. */
  readonly masks = new Int32Array(MAX_BALLS * WORDS);
  readonly counts = new Int32Array(MAX_BALLS);

  /** Opens every pair. */
  reset(balls: number, opposites: number): void {
    for (let word = 0; word * 32 < opposites; word++) {
      const bits = opposites - word * 32 >= 32 ? -1 : ~(-1 << opposites);
      for (let ball = 0; ball < balls; ball++) this.masks[ball * WORDS + word] = bits;
    }
    this.counts.fill(opposites, 0, balls);
  }

  /** Closes a ball's pairs with one word of opposite balls, here and in `mirror`, the other side's view. */
  close(ball: number, word: number, opposites: number, mirror: OpenPairs): void {
    const { masks, counts } = mirror;
    let closed = 0;
    for (let bits = this.masks[ball * WORDS + word] & opposites; bits !== 0; bits &= bits - 1) {
      const opposite = word * 32 + lowestBit(bits);
      masks[opposite * WORDS + (ball >>> 5)] ^= 1 << ball;
      counts[opposite]--;
      closed++;
    }
    this.masks[ball * WORDS + word] &= ~opposites;
    this.counts[ball] -= closed;
  }
}
