import { z } from "zod";
import { idSchema } from "../../src/files/schema.ts";

const tally = z.int().nonnegative().nullish();
const texts = z.array(z.string().trim());

export const aliasSchema = z.object({ text: z.string().trim(), count: tally, occurrences: tally });

const aliases = z.array(
  z.union([z.string().trim(), aliasSchema], {
    error: 'expected a string, or an object with "text" and the whole numbers "count" and "occurrences"',
  }),
);

export const entitySchema = z.object({
  id: idSchema,
  name: z.string().trim().min(1, "expected a name, but it is blank"),
  description: z.string().nullish(),
  aliases: aliases.nullish(),
  types: z.array(z.string()).nullish(),
  links: z.array(idSchema).nullish(),
  popularity: z.number().nonnegative().nullish(),
  url: z.string().nullish(),
  wikidata: z.string().nullish(),
  forbidden: texts.nullish(),
});

export const linkSchema = z.object({ source: idSchema, target: idSchema });

const listsSchema = z.strictObject({ aliases, links: z.array(idSchema), types: z.array(z.string()) }).partial();

/** Strict, as a misspelt instruction must not pass for none. */
export const editSchema = z.strictObject({
  ...entitySchema.shape,
  name: entitySchema.shape.name.optional(),
  add: listsSchema.optional(),
  remove: listsSchema.optional(),
  forbid: texts.optional(),
  allow: texts.optional(),
  delete: z.boolean().optional(),
});
