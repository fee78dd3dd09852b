import type { Place } from "../../errors.ts";
import type { Alias, Entity } from "../records.ts";

export interface Lists {
  aliases?: (string | Alias)[];
  links?: string[];
  types?: string[];
}

/** A change to one entity, which is made if it is new. A field that is given replaces the old one, and null clears it. */
export interface Edit extends Partial<Entity> {
  id: string;
  add?: Lists;
  remove?: Lists;
  /** Texts that must no longer be linked to it, and texts that may be again. */
  forbid?: string[];
  allow?: string[];
  delete?: boolean;
}

export interface PlacedEdit extends Edit {
  /** Where it was written. Only an edit that is being made for the first time knows. */
  place?: Place;
  /** Set if its entity was there then. It does not bring back one that an import has since dropped. */
  isChange?: boolean;
}

const givenFields = (edit: PlacedEdit): string[] =>
  Object.entries(edit).flatMap(([field, value]) =>
    value === undefined || /^(id|place|isChange)$/.test(field) ? [] : field,
  );

export function changesOnlyLinks(edit: PlacedEdit): boolean {
  const fields = givenFields(edit);
  return (
    fields.length > 0 &&
    fields.every((field) => (field === "add" || field === "remove") && String(Object.keys(edit[field]!)) === "links")
  );
}

/** Joins an entity's successive additions, and its successive removals, as each edit costs all that the entity has. */
export function joined(edits: PlacedEdit[]): PlacedEdit[] {
  const latest = new Map<string, { field: string; lists: Record<string, unknown[]> } | undefined>();
  return edits.flatMap((edit) => {
    const field = String(givenFields(edit));
    const isJoinable = field === "add" || field === "remove";
    const earlier = latest.get(edit.id);
    const lists = isJoinable && earlier?.field === field ? earlier.lists : {};
    latest.set(edit.id, isJoinable ? { field, lists } : undefined);
    if (!isJoinable) return edit;
    for (const [list, items = []] of Object.entries(edit[field]!) as [string, unknown[]?][])
      for (const item of items) (lists[list] ??= []).push(item);
    return lists === earlier?.lists ? [] : { ...edit, [field]: lists };
  });
}
