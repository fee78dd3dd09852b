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

/** An edit that is being made for the first time knows where it was written. */
export type PlacedEdit = Edit & { place?: Place };
