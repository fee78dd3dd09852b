const SURROGATE_PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

/** A piece of a text. Its end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export function byPosition(a: Span, b: Span): number {
  return a.start - b.start || a.end - b.end;
}

/** How many of the ascending `values` are below `limit`. */
export function countBelow<T extends number | bigint>(values: ArrayLike<T>, limit: T): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Converts between the code points that JSON counts and the string indexes that TypeScript does. */
export class Offsets {
  readonly #pairIndexes: number[];
  readonly #pairCodePoints: number[];

  constructor(text: string) {
    this.#pairIndexes = Array.from(text.matchAll(SURROGATE_PAIR), (pair) => pair.index);
    this.#pairCodePoints = this.#pairIndexes.map((index, before) => index - before);
  }

  toIndex(codePoint: number): number {
    return codePoint + countBelow(this.#pairCodePoints, codePoint);
  }

  toCodePoint(index: number): number {
    return index - countBelow(this.#pairIndexes, index);
  }
}
