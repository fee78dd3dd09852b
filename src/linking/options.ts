import { z } from "zod";
import { validate } from "../files/schema.ts";
import { PROFILES, type Profile } from "./profiles.ts";

export interface LinkOptions {
  /** `bsaed` (the default) links a document's names together. `prior` takes each name's most frequent entity. */
  profile?: Profile;
  /** Find the mentions even in a document that gives them. Pinned ones stay. */
  detect?: boolean;
  /** List this many of each mention's best candidates, as `ranking`. */
  topK?: number;
  /** Give every signal, and the hyperlink paths that supported each winner. */
  explain?: boolean;
}

const optionsSchema = z.strictObject({
  profile: z.enum(PROFILES).optional(),
  detect: z.boolean().optional(),
  topK: z.int().positive().optional(),
  explain: z.boolean().optional(),
});

export function checkOptions(options: LinkOptions): LinkOptions {
  return validate(optionsSchema, options);
}
