import type { KbEntity } from "../kb/knowledge-base.ts";

/** Compares texts by the cosine of their vectors, whichever way those are made. */
export interface TextSpace {
  /** The cosine of each pair of descriptions, [n × n]; 0 where an entity has none. */
  descriptionCosines(entities: KbEntity[]): Promise<Float64Array>;
  /** The cosine of a passage's nouns with the nouns of each entity's description. */
  contextCosines(passage: string, entities: KbEntity[]): Promise<number[]>;
  close(): Promise<void>;
}
