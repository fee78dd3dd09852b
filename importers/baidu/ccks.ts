import { z } from "zod";
import { idSchema, validate } from "../../src/files/schema.ts";
import type { KbRecord } from "../../src/kb/records.ts";
import { typePath } from "../../src/kb/types.ts";
import { type Importer, type ImportFile, LINE_CUTTER } from "../importer.ts";
import { entitySchema } from "../own/schemas.ts";
import { jsonValues, type Value } from "../own/values.ts";
import { type Attribute, aliasesIn, descriptionOf, referencesIn } from "./attributes.ts";

const text = z.union([z.string().trim(), z.number().transform(String)], { error: "expected a string" });

const subjectSchema = z.object({
  subject_id: idSchema,
  subject: entitySchema.shape.name,
  alias: z.array(text).nullish(),
  // CCKS2019 has a list, and DuEL a string.
  type: z.union([z.string(), z.array(z.string())], { error: "expected a string or a list of them" }).nullish(),
  data: z.array(z.object({ predicate: text, object: text.nullable() })).nullish(),
});

function recordOf({ value, place }: Value): KbRecord {
  const { subject_id: id, subject: name, alias, type, data } = validate(subjectSchema, value, place);
  const attributes = (data ?? []).map(({ predicate, object }): Attribute => [predicate, object ?? ""]);
  const types = [type ?? []].flat().flatMap((some) => some.split("|").map((one) => one.trim()));
  return {
    kind: "entity",
    entity: {
      id,
      name,
      description: descriptionOf(attributes),
      aliases: [...new Set([...(alias ?? []), ...aliasesIn(attributes)])].filter((other) => other && other !== name),
      types: types.filter(Boolean).map(typePath),
    },
    references: referencesIn(attributes),
    place,
  };
}

const beginsWithSubject = (head: string): boolean =>
  [/"subject_id"\s*:/, /"subject"\s*:/, /"(data|alias)"\s*:\s*\[/].every((mark) => mark.test(head));

async function* read(file: ImportFile, isArray: boolean): AsyncIterable<KbRecord[]> {
  file.facts.language = "zh";
  for await (const values of jsonValues(file, isArray)) yield values.map(recordOf);
}

/** The KB of CCKS2019 or of CCKS2020 (DuEL): one subject a line. */
export const ccks: Importer = {
  recognises: (head) => head.startsWith("{") && beginsWithSubject(head.split("\n", 1)[0]),
  read: (file) => read(file, false),
  cutter: LINE_CUTTER,
};

export const ccksArray: Importer = {
  recognises: (head) => /^\[\s*\{/.test(head) && beginsWithSubject(head),
  read: (file) => read(file, true),
};
