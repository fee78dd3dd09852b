// People edit a graph by hand, so a property may hold anything. These read what can be used.

/** A text or a number, as text. */
export function textOf(value: unknown): string | null {
  return typeof value === "string"
    ? value || null
    : typeof value === "bigint" || typeof value === "number"
      ? String(value)
      : null;
}

/** One text or a list of them. */
export function textsOf(value: unknown): string[] {
  return [value].flat().flatMap((element) => textOf(element) ?? []);
}

/** A number from 0, also one that was loaded as text. */
export function amountOf(value: unknown): number | null {
  const amount = Number(textOf(value) ?? NaN);
  return Number.isFinite(amount) && amount >= 0 ? amount : null;
}
