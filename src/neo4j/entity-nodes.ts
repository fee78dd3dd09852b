import type { Run } from "./connection.ts";
import { filterRules, listOf, type Mapping, nameProperty } from "./mapping.ts";
import { mappedQuery, query } from "./queries.ts";
import { textOf, textsOf } from "./values.ts";

/** An id as each kind of value that a pull would have read as this text. */
function valuesOf(id: string): unknown[] {
  if (/^-?\d+$/.test(id)) return BigInt.asIntN(64, BigInt(id)) === BigInt(id) ? [id, BigInt(id)] : [id];
  return String(Number(id)) === id ? [id, Number(id)] : [id];
}

/** The element id of each entity's node, for the rest of this transaction. `names` are by the entities' ids. */
export async function findEntityNodes(
  run: Run,
  names: Map<string, string>,
  mapping: Mapping | undefined,
): Promise<Map<string, string>> {
  const ids = [...names.keys()];
  if (!mapping) return new Map(await run<[string, string]>(query("record/find-entities"), { ids }));
  const labels = listOf(mapping.labels);
  if (mapping.id) {
    const parameters = { ids: ids.flatMap(valuesOf), filter: filterRules(mapping) };
    const rows = await run<[unknown, string]>(mappedQuery("record/find-mapped", labels, mapping.id), parameters);
    return new Map(rows.map(([id, element]) => [textOf(id)!, element]));
  }
  const parameters = { ids, name: nameProperty(mapping) };
  const rows = await run<[string, string, unknown]>(mappedQuery("record/find-elements", labels), parameters);
  const isSameNode = (id: string, name: unknown): boolean =>
    textsOf(name).some((text) => text.trim() === names.get(id));
  return new Map(rows.flatMap(([id, element, name]) => (isSameNode(id, name) ? [[id, element]] : [])));
}
