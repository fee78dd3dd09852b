import { hash } from "node:crypto";

const TABLES = 256;

/** A set of 64-bit hashes, at about 14 bytes an id. Its many tables grow one at a time, so memory never doubles. */
export class SeenIds {
  readonly #tables = Array.from({ length: TABLES }, () => ({ slots: new Uint32Array(32), size: 0 }));

  /** Gives false for an id that was added before. */
  add(id: string): boolean {
    const digest = hash("sha1", id);
    // Never 0, which marks a free slot.
    const [high, low] = [parseInt(digest.slice(0, 8), 16) || 1, parseInt(digest.slice(8, 16), 16)];
    const table = this.#tables[parseInt(digest.slice(16, 18), 16)];
    if (!insert(table.slots, high, low)) return false;
    if (++table.size > table.slots.length * 0.4) {
      const full = table.slots;
      table.slots = new Uint32Array(full.length * 2);
      for (let i = 0; i < full.length; i += 2) if (full[i] !== 0) insert(table.slots, full[i], full[i + 1]);
    }
    return true;
  }
}

function insert(slots: Uint32Array, high: number, low: number): boolean {
  const mask = slots.length - 1;
  let i = (low << 1) & mask;
  for (; slots[i] !== 0; i = (i + 2) & mask) if (slots[i] === high && slots[i + 1] === low) return false;
  slots[i] = high;
  slots[i + 1] = low;
  return true;
}
