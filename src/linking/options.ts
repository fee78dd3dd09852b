import { z } from "zod";
import { validate } from "../files/schema.ts";
import { PROFILES, type Profile } from "./profiles.ts";

export interface LinkOptions {
  /** `balanced` (the default), or `fast`, which runs no encoder. `bsaed` and `prior` learn nothing. */
  profile?: Profile;
  /** Find the mentions even in a document that gives them. Pinned ones stay. */
  detect?: boolean;
  /** A link that scores less is NIL. From 0 to 1. */
  minScore?: number;
  /** Keep only the mentions that have one of these types, such as `/person`, or one below it. */
  types?: string[];
  /** List this many of each mention's best candidates, as `ranking`. */
  topK?: number;
  /** Give every signal, and the hyperlink paths that supported each winner. */
  explain?: boolean;
}

export const optionsSchema = z.strictObject({
  profile: z.enum(PROFILES).optional(),
  detect: z.boolean().optional(),
  minScore: z.number().min(0).max(1).optional(),
  types: z.array(z.string().min(1)).min(1).optional(),
  topK: z.int().positive().optional(),
  explain: z.boolean().optional(),
});

export function checkOptions(options: LinkOptions): LinkOptions {
  return validate(optionsSchema, options);
}
