import * as fc from "fast-check";

const id = fc.constantFrom(..."abcdefgh");
const text = fc.constantFrom("Ada", "ADA", "Bo", "Bo (film)", "Cy Ada", "李白", "Di");
const alias = fc.oneof(text, fc.record({ text, count: fc.nat(3) }));
const aliases = fc.uniqueArray(alias, { maxLength: 3, selector: (one) => (typeof one === "string" ? one : one.text) });
const fields = {
  description: fc.constantFrom(null, "A red fox.", "The red hen.", "A hen and a fox."),
  aliases,
  links: fc.array(id, { maxLength: 4 }),
  types: fc.subarray(["/x", "/x/y", "/z"]),
  popularity: fc.constantFrom(null, 3),
  wikidata: fc.constantFrom(null, "Q1"),
  forbidden: fc.subarray(["Bo"]),
};

/** An entity with every field, so that as an edit it replaces all of the old one. */
const entity = fc.record({ id, name: text, ...fields });

/** A few entities, and updates of them, over names so few that they keep meeting. */
export const histories = fc.tuple(
  fc.uniqueArray(entity, { selector: (one) => one.id }).map((entities) => [{ id: "kept", name: "Ada" }, ...entities]),
  fc.array(
    fc.uniqueArray(fc.oneof({ arbitrary: entity, weight: 3 }, fc.record({ id, delete: fc.constant(true) })), {
      minLength: 1,
      selector: (one) => one.id,
    }),
    { minLength: 1, maxLength: 3 },
  ),
);

/** The entities after each of some such updates. A link to what is not there at the time is lost. */
export function afterUpdates(entities, updates) {
  let current = new Map();
  for (const edits of [entities, ...updates]) {
    for (const edit of edits) {
      if (edit.delete) current.delete(edit.id);
      else current.set(edit.id, edit);
    }
    current = new Map(
      [...current].map(([key, one]) => [key, { ...one, links: one.links?.filter((target) => current.has(target)) }]),
    );
  }
  return [...current.values()];
}
