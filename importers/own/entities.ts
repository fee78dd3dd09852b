import type { z } from "zod";
import { validate } from "../../src/files/schema.ts";
import type { KbRecord } from "../../src/kb/records.ts";
import { type Importer, type ImportFile, LINE_CUTTER } from "../importer.ts";
import { FieldReader } from "./fields.ts";
import { aliasSchema, entitySchema, linkSchema } from "./schemas.ts";
import { isLink, isObject, jsonValues, tableValues, type Value } from "./values.ts";

function unknownFields(value: { aliases?: unknown[] | null }): string[] {
  const beyond = (fields: unknown, { shape }: z.ZodObject): string[] =>
    typeof fields === "object" ? Object.keys(fields!).filter((field) => !Object.hasOwn(shape, field)) : [];
  const inAliases = (value.aliases ?? []).flatMap((alias) => beyond(alias, aliasSchema));
  return [...beyond(value, entitySchema), ...inAliases.map((field) => `aliases.${field}`)];
}

function recordOf({ value, place }: Value, { omissions }: ImportFile): KbRecord {
  if (isLink(value)) return { kind: "link", ...validate(linkSchema, value, place), place };
  const entity = validate(entitySchema, value, place);
  for (const field of unknownFields(value as object)) omissions.add("fields that an entity does not have", field);
  return { kind: "entity", entity, place };
}

async function* readJson(file: ImportFile, isArray: boolean): AsyncIterable<KbRecord[]> {
  const reader = new FieldReader(file.settings, file.omissions, "objects");
  const takesOwnNames = !isArray && Object.keys(file.settings.columns ?? {}).length === 0;
  for await (const values of jsonValues(file, isArray)) {
    yield values.map(({ value, place }) => {
      const isAsOurs = !isObject(value) || (takesOwnNames && "id" in value && "name" in value);
      const fields = isAsOurs ? value : reader.read(Object.keys(value), Object.values(value), place);
      return recordOf({ value: fields, place }, file);
    });
  }
}

/** Our own format: one entity a line. */
export const jsonl: Importer = {
  recognises: (head) => head.startsWith("{"),
  read: (file) => readJson(file, false),
  cutter: LINE_CUTTER,
};

export const json: Importer = {
  recognises: (head) => /^\[\s*[{\]]/.test(head),
  read: (file) => readJson(file, true),
};

/** A table of entities or of links, with any of the usual separators. */
export const csv: Importer = {
  recognises: () => true,
  async *read(file) {
    for await (const values of tableValues(file, new FieldReader(file.settings, file.omissions, "rows")))
      yield values.map((value) => recordOf(value, file));
  },
};
