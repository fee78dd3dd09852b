import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const texts = new Map<string, string>();

/** The text of a file in `cypher/`, such as `push/begin`. */
export function query(name: string): string {
  if (!texts.has(name))
    texts.set(name, readFileSync(createRequire(import.meta.url).resolve(`#cypher/${name}`), "utf8"));
  return texts.get(name)!;
}

/** Quotes a label or a property's name. Cypher reads `\u0060` as a backtick even there, so backslashes are escaped too. */
function identifier(name: string): string {
  return `\`${name.replaceAll("`", "``").replaceAll("\\", "\\u005C")}\``;
}

/**
 * A query for a mapped graph, with its placeholders `Label` and `key` filled in. These alone are not parameters,
 * as Neo4j uses an index only for a label and a property that it can read in the query.
 */
export function mappedQuery(name: string, labels: string[], key = ""): string {
  return query(name)
    .replace(/^\/\/.*/gm, "")
    .replace(/`Label`|`key`/g, (placeholder) =>
      placeholder === "`key`" ? identifier(key) : labels.map(identifier).join("|"),
    );
}
