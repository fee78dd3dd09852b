import type { Words } from "./words.ts";

/** Longer names are found by lookup only. The limit keeps a scan linear in the text. */
const MAX_PHRASE_WORDS = 32;

const IS_PHRASE = 1;
const IS_PREFIX = 2;
const FLAGS = IS_PHRASE | IS_PREFIX;

/**
 * Finds many phrases in text at once, in four bytes a word. It holds 30-bit fingerprints of each phrase and of
 * its prefixes, not the text, so about one probe in 10^8 is a false hit. The layout is part of the KB format.
 */
export class PhraseTable {
  readonly slots: Int32Array;

  constructor(slots: Int32Array) {
    this.slots = slots;
  }

  /** An empty table for phrases that have `wordCount` words between them. */
  static sizedFor(wordCount: number): PhraseTable {
    return new PhraseTable(new Int32Array(new SharedArrayBuffer(4 * (Math.ceil(wordCount * 1.25) + 16))));
  }

  /** Adds a phrase, or finds it again. Gives its slot, or -1 if it has no words or too many. */
  add(phrase: Words): number {
    return phrase.starts.length > MAX_PHRASE_WORDS ? -1 : this.#walk(phrase, 0, undefined);
  }

  /** Reports every run of words, `first` to `last` inclusive, that is a phrase; overlapping ones too. */
  scan(words: Words, onMatch: (first: number, last: number, slot: number) => void): void {
    for (let first = 0; first < words.starts.length; first++) this.#walk(words, first, onMatch);
  }

  /** Follows the words from `first` on, reporting phrases or, without a listener, inserting. */
  #walk(
    { text, starts, ends }: Words,
    first: number,
    onMatch?: (first: number, last: number, slot: number) => void,
  ): number {
    const slots = this.slots;
    let place = 0x811c9dc5 | 0;
    let print = 0x2545f491;
    let index = starts[first];
    let slot = -1;
    for (let last = first; last < ends.length; last++) {
      for (const end = ends[last]; index < end; index++) {
        const unit = text.charCodeAt(index);
        place = Math.imul(place ^ unit, 0x01000193);
        print = Math.imul((print ^ (print >>> 15)) + unit, 0x5bd1e995);
      }
      const fingerprint = (print ^ (print >>> 13)) & ~FLAGS;
      slot = (Math.imul(place ^ (place >>> 16), 0x85ebca6b) >>> 1) % slots.length;
      while (slots[slot] !== 0 && (slots[slot] & ~FLAGS) !== fingerprint)
        slot = slot + 1 === slots.length ? 0 : slot + 1;
      if (!onMatch) {
        slots[slot] |= fingerprint | (last === ends.length - 1 ? IS_PHRASE : IS_PREFIX);
        continue;
      }
      if (slots[slot] & IS_PHRASE) onMatch(first, last, slot);
      if (!(slots[slot] & IS_PREFIX)) break;
    }
    return slot;
  }
}
