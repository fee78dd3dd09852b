import type { Place } from "../errors.ts";

export interface Alias {
  text: string;
  /** How often this text is a link to the entity. */
  count?: number | null;
  /** How often this text appears, linked or not. */
  occurrences?: number | null;
}

/** An entity as importers give it. Its name is an alias too. */
export interface Entity {
  id: string;
  name: string;
  description?: string | null;
  aliases?: (string | Alias)[] | null;
  /** Paths in the type tree, such as `/location/city`. */
  types?: string[] | null;
  /** The ids of the entities that it links to. */
  links?: string[] | null;
  /** Any measure of prominence. Without it, the number of in-links stands in. */
  popularity?: number | null;
  url?: string | null;
  /** The id of the same thing in Wikidata. */
  wikidata?: string | null;
  /** Texts that must never be linked to it. */
  forbidden?: string[] | null;
}

/** A link in running text. Its anchor becomes an alias of its target. */
export interface Hyperlink {
  target: string;
  anchor: string;
}

/** What Wikidata says of an item's kind. With `page`, the item is that entity of a wiki, and not one itself. */
export interface Classification {
  id: string;
  /** Its name as a step of a type's path. */
  label?: string;
  classes: string[];
  superclasses: string[];
  page?: string;
}

/** What every importer yields, whatever its format. A later record replaces an earlier one of the same id. */
export type KbRecord = {
  place?: Place;
  /** The values of an entity's attributes. Each that is clearly the name of another entity becomes a link. */
  references?: string[];
} & (
  | { kind: "entity"; entity: Entity }
  /** An entity with its own text, in which the occurrences of every alias are counted. */
  | { kind: "article"; entity: Entity; hyperlinks: Hyperlink[]; text: string }
  /** Some of what is known of an entity. The parts of one id add up, and give way to a whole record of it. */
  | { kind: "part"; entity: Entity /** What follows the descriptions of all its parts. */; details?: string }
  /** An alias given apart from its entities. Without senses, it only says how often its text appears. */
  | { kind: "alias"; text: string; occurrences: number | null; senses: [id: string, count: number][] }
  /** A link given apart from its source. */
  | { kind: "link"; source: string; target: string }
  | { kind: "item"; item: Classification; entity?: Entity }
  | { kind: "redirect"; id: string; name: string; target: string }
  /** No entity, but a name that all its targets share. */
  | { kind: "disambiguation"; id: string; name: string; targets: string[] }
);
