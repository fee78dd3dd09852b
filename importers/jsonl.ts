import { z } from "zod";
import { parseJsonLine, readLines } from "../src/files/lines.ts";
import { idSchema, validate } from "../src/files/schema.ts";
import type { KbRecord } from "../src/kb/records.ts";
import type { Importer } from "./importer.ts";

const amount = z.number().nonnegative().nullish();

const entitySchema = z.object({
  id: idSchema,
  name: z.string().trim().min(1, "expected a name, but it is blank"),
  description: z.string().nullish(),
  aliases: z
    .array(
      z.union([z.string().trim(), z.strictObject({ text: z.string().trim(), count: amount, occurrences: amount })], {
        error: 'expected a string, or an object with "text" and the numbers "count" and "occurrences"',
      }),
    )
    .nullish(),
  types: z.array(z.string()).nullish(),
  links: z.array(idSchema).nullish(),
  popularity: amount,
  url: z.string().nullish(),
});

/** Our own format: one entity a line. */
export const jsonl: Importer = {
  recognises: (head) => head.startsWith("{"),

  async *read({ name, bytes, omissions }) {
    for await (const lines of readLines(bytes, name)) {
      const records: KbRecord[] = [];
      for (const line of lines) {
        const value = parseJsonLine(line);
        if (value === undefined) continue;
        records.push({ kind: "entity", entity: validate(entitySchema, value, line.place), place: line.place });
        for (const field of Object.keys(value as object)) {
          if (!Object.hasOwn(entitySchema.shape, field)) omissions.add("fields that an entity does not have", field);
        }
      }
      yield records;
    }
  },
};
