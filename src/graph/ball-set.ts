/** The most balls on one side. A set of them is a mask of `WORDS` 32-bit words. */
export const MAX_BALLS = 128;
export const WORDS = MAX_BALLS / 32;

export const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);
