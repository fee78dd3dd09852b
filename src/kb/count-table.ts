/** Counts by 32-bit hash, in one flat array of pairs. The layout is part of the KB format. */
export class CountTable {
  slots: Int32Array;
  #size = 0;

  /** A table that was saved can only be read. */
  constructor(slots: Int32Array = new Int32Array(16)) {
    this.slots = slots;
  }

  count(hash: number): number {
    return this.slots[this.#place(hash) + 1];
  }

  add(hash: number, count = 1): void {
    const place = this.#place(hash);
    if (this.slots[place + 1] === 0) this.#size++;
    this.slots[place] = hash;
    this.slots[place + 1] += count;
    if (this.#size * 3 <= this.slots.length) return;
    const old = this.slots;
    [this.slots, this.#size] = [new Int32Array(old.length * 2), 0];
    for (let at = 0; at < old.length; at += 2) if (old[at + 1] !== 0) this.add(old[at], old[at + 1]);
  }

  #place(hash: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    let place = ((hash ^ (hash >>> 15)) << 1) & mask;
    while (slots[place + 1] !== 0 && slots[place] !== hash) place = (place + 2) & mask;
    return place;
  }
}
