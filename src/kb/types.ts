/** `Person` gives `/Person`, and a path stays as it is. */
export const typePath = (type: string): string => (type.startsWith("/") ? type : `/${type}`);

/** A name as one step of a path: `Musical artist` gives `musical_artist`. */
export const typeStep = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/[\s/]+/g, "_");

/** `/location/city` gives `/location` and `/location/city`. */
export function withAncestors(types: string[]): string[] {
  const paths = types.flatMap((type) => [
    ...Array.from(type.matchAll(/(?<=.)\//g), ({ index }) => type.slice(0, index)),
    type,
  ]);
  return [...new Set(paths)];
}

/** The types that have none below them. */
export const deepest = (types: string[]): string[] =>
  types.filter((type) => !types.some((other) => other.startsWith(`${type}/`)));
