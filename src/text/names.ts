/** A name without its closing qualifier: `Mercury (planet)` gives `Mercury`, and `李白（歌曲）` gives `李白`. */
export function withoutQualifier(name: string): string {
  if (!name.endsWith(")") && !name.endsWith("）")) return name;
  const qualifier = /(?: \(|（|(?<=\P{ASCII})\()[^()（）]+[)）]$/u.exec(name);
  return (qualifier && name.slice(0, qualifier.index).trimEnd()) || name;
}

/** Orders by UTF-16 code unit, the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
