import * as fc from "fast-check";

/** Entities whose every field holds text that could be taken for Cypher, CSV or JavaScript. */
export async function oddEntities() {
  const chosen = [
    "__proto__",
    "007",
    "'}) DETACH DELETE n //",
    '"a", \\"b\\',
    "a\r\nb\nc\rd",
    " padded ",
    "a;b",
    "$kb",
    "`",
  ];
  const texts = [
    ...new Set([...chosen, ...(await fc.sample(fc.string({ unit: "binary", minLength: 1 }), { numRuns: 200 }))]),
  ];
  return texts.map((text, i) => ({
    id: text,
    name: `${text}!`,
    description: i % 3 === 0 ? null : text,
    aliases: [{ text: `a${text}`, count: i, occurrences: i % 2 === 0 ? 2 ** 40 : null }],
    types: [`/${texts[i % 12]}/b`],
    links: [texts[(i * 7) % texts.length], texts[0]],
    popularity: [null, 0, 1e21, 1 / 3][i % 4],
    url: text,
  }));
}
