import { readFileSync } from "node:fs";
import { z } from "zod";
import { InputError, messageOf, type Place } from "../errors.ts";
import { statInput } from "../files/bytes.ts";
import { decodeText } from "../files/lines.ts";
import { validate } from "../files/schema.ts";

const name = z.string().min(1);
const names = z.union([name, z.array(name)], { error: "expected a name or a list of names" });
const value = z.union([z.string(), z.number(), z.boolean()]);

const mappingSchema = z.strictObject({
  labels: names.refine((labels) => labels.length > 0, "expected at least one label"),
  id: name.optional(),
  name: name.optional(),
  aliases: names.optional(),
  description: names.optional(),
  types: names.optional(),
  popularity: name.optional(),
  url: name.optional(),
  relationships: names.optional(),
  filter: z
    .record(name, z.union([value, z.array(value)], { error: "expected a value or a list of values" }), {
      error: 'expected properties with their allowed values, such as {"status": "active"}',
    })
    .optional(),
});

/** Which nodes of a graph are entities, and which properties and relationships to read. docs/neo4j.md has each field. */
export type Mapping = z.infer<typeof mappingSchema>;

export function checkMapping(mapping: unknown, place: Place = { file: "the mapping" }): Mapping {
  return validate(mappingSchema, mapping, place);
}

export function readMapping(file: string): Mapping {
  statInput(file);
  const text = decodeText(readFileSync(file), { file });
  try {
    return checkMapping(JSON.parse(text), { file });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const position = /position (\d+)/.exec(error.message)?.[1];
    const line = position === undefined ? undefined : text.slice(0, Number(position)).split("\n").length;
    throw new InputError(`expected a JSON object (${messageOf(error)})`, { file, line });
  }
}

/** A field that takes one name or several, as a list. */
export function listOf(field: string | string[] | undefined): string[] {
  return [field ?? []].flat();
}

export function nameProperty(mapping: Mapping): string {
  return mapping.name ?? "name";
}

/** The filter as the queries take it: each property with its allowed values. */
export function filterRules({ filter = {} }: Mapping): [string, unknown[]][] {
  return Object.entries(filter).map(([property, allowed]) => [property, [allowed].flat()]);
}
