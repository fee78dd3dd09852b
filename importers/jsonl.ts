import { z } from "zod";
import { CutShortError } from "../src/files/bytes.ts";
import { type Line, parseJsonLine, readLines } from "../src/files/lines.ts";
import { idSchema, validate } from "../src/files/schema.ts";
import type { KbRecord } from "../src/kb/records.ts";
import type { Importer } from "./importer.ts";

const tally = z.int().nonnegative().nullish();

const aliasSchema = z.object({ text: z.string().trim(), count: tally, occurrences: tally });

const entitySchema = z.object({
  id: idSchema,
  name: z.string().trim().min(1, "expected a name, but it is blank"),
  description: z.string().nullish(),
  aliases: z
    .array(
      z.union([z.string().trim(), aliasSchema], {
        error: 'expected a string, or an object with "text" and the whole numbers "count" and "occurrences"',
      }),
    )
    .nullish(),
  types: z.array(z.string()).nullish(),
  links: z.array(idSchema).nullish(),
  popularity: z.number().nonnegative().nullish(),
  url: z.string().nullish(),
});

function unknownFields(value: { aliases?: unknown[] | null }): string[] {
  const beyond = (fields: unknown, { shape }: z.ZodObject): string[] =>
    typeof fields === "object" ? Object.keys(fields!).filter((field) => !Object.hasOwn(shape, field)) : [];
  const inAliases = (value.aliases ?? []).flatMap((alias) => beyond(alias, aliasSchema));
  return [...beyond(value, entitySchema), ...inAliases.map((field) => `aliases.${field}`)];
}

function parseLine(line: Line): unknown {
  try {
    return parseJsonLine(line);
  } catch (error) {
    const stopsMidway = line.isUnfinished && /^\{.*[^}\s]$/.test(line.bytes?.toString("latin1") ?? "");
    throw stopsMidway ? new CutShortError(line.place) : error;
  }
}

/** Our own format: one entity a line. */
export const jsonl: Importer = {
  recognises: (head) => head.startsWith("{"),

  async *read({ name, bytes, omissions }) {
    for await (const lines of readLines(bytes, name)) {
      const records: KbRecord[] = [];
      for (const line of lines) {
        const value = parseLine(line);
        if (value === undefined) continue;
        records.push({ kind: "entity", entity: validate(entitySchema, value, line.place), place: line.place });
        for (const field of unknownFields(value as object)) omissions.add("fields that an entity does not have", field);
      }
      yield records;
    }
  },
};
