import type { Entity } from "./records.ts";
import { isStorable, MAX_KEY_BYTES } from "./store.ts";

export const MAX_FIELD_LENGTH = 500_000;

/** An entity as a KB can hold it, or undefined if it cannot at all. `report` hears what had to go. */
export function withinLimits(entity: Entity, report: (reason: string) => void): Entity | undefined {
  const { id, name, description, popularity } = entity;
  if (!isStorable(id) || name.length > MAX_FIELD_LENGTH) {
    report(`entities with an id over ${MAX_KEY_BYTES} bytes or a name over ${MAX_FIELD_LENGTH} characters`);
    return undefined;
  }
  const fitting = <Value extends string | string[]>(
    field: string,
    value: Value | null | undefined,
  ): Value | undefined => {
    if (!value || String(value).length <= MAX_FIELD_LENGTH) return value || undefined;
    report(`fields "${field}" over ${MAX_FIELD_LENGTH} characters`);
    return undefined;
  };
  if (description && description.length > MAX_FIELD_LENGTH)
    report(`the ends of descriptions over ${MAX_FIELD_LENGTH} characters`);
  return {
    id: id.toWellFormed(),
    name: name.toWellFormed(),
    description: description?.slice(0, MAX_FIELD_LENGTH).toWellFormed() || undefined,
    popularity,
    url: fitting("url", entity.url)?.toWellFormed(),
    types: fitting("types", entity.types),
    wikidata: fitting("wikidata", entity.wikidata),
    forbidden: fitting("forbidden", entity.forbidden),
  };
}
