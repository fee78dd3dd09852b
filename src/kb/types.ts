/** `/location/city` gives `/location` and `/location/city`. */
export function withAncestors(types: string[]): string[] {
  const paths = types.flatMap((type) => [
    ...Array.from(type.matchAll(/(?<=.)\//g), ({ index }) => type.slice(0, index)),
    type,
  ]);
  return [...new Set(paths)];
}
