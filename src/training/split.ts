const HELD_OUT_EVERY = 7;

/**
 * The items to learn from and those to check on. Unless development documents are given, every seventh or so is held
 * out, in blocks, as a file's order may follow its topics. All profiles split alike, so none is checked on what another learnt.
 */
export function split<Item>(items: Item[], hasDev: boolean): [training: Item[], heldOut: Item[]] {
  const block = Math.max(1, Math.floor(items.length / 70));
  const isHeldOut = (i: number): boolean =>
    !hasDev && (Math.floor(i / block) + 1) % Math.max(2, Math.min(items.length, HELD_OUT_EVERY)) === 0;
  return [items.filter((_, i) => !isHeldOut(i)), items.filter((_, i) => isHeldOut(i))];
}

/** Up to `limit` items, spread evenly. */
export function spread<Item>(items: Item[], limit: number): Item[] {
  const count = Math.min(limit, items.length);
  return Array.from({ length: count }, (_, i) => items[Math.floor((i * items.length) / count)]);
}
