// The plain ways to do in Neo4j what the kernel and a push do.
import { UNREACHED } from "../src/graph/path-kernel.ts";
import type { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import type { Connection } from "../src/neo4j/connection.ts";
import { aliasItems, entityItem, itemsOf, linksItem } from "../src/neo4j/items.ts";
import { query } from "../src/neo4j/queries.ts";
import type { Search } from "./kernel.ts";

const ALL_DISTANCES = `
  UNWIND range(0, size($ids) - 1) AS i MATCH (e:SixhopEntity {kb: $kb, id: $ids[i]})
  WITH e ORDER BY i WITH collect(e) AS nodes
  UNWIND range(0, size(nodes) * size(nodes) - 1) AS cell
  WITH cell, nodes[cell / size(nodes)] AS a, nodes[cell % size(nodes)] AS b WHERE a <> b
  MATCH path = shortestPath((a)-[:LINKS_TO*..6]->(b))
  RETURN collect(cell), collect(length(path))`;

const MERGE_ROWS = 10_000;
const MERGES = {
  entities: `UNWIND $rows AS row MERGE (e:SixhopEntity {kb: $kb, id: row.key})
    SET e.name = row.name, e.description = row.description, e.popularity = row.popularity, e.url = row.url
    FOREACH (path IN row.types | MERGE (type:SixhopType {kb: $kb, path: path}) MERGE (e)-[:HAS_TYPE]->(type))`,
  links: `UNWIND $rows AS row MATCH (a:SixhopEntity {kb: $kb, id: row[0]}), (b:SixhopEntity {kb: $kb, id: row[1]})
    MERGE (a)-[:LINKS_TO]->(b)`,
  aliases: `UNWIND $rows AS row MERGE (alias:SixhopAlias {kb: $kb, text: row.key}) SET alias.occurrences = row.occurrences
    WITH alias, row UNWIND row.senses AS sense MATCH (e:SixhopEntity {kb: $kb, id: sense[0]})
    MERGE (alias)-[of:ALIAS_OF]->(e) SET of.count = sense[1]`,
};

/** All distances among some nodes of a pushed KB, by `shortestPath` in one query. */
export function cypherSearch(connection: Connection, kb: KnowledgeBase): Search {
  return async (nodes) => {
    const ids = nodes.map((node) => kb.entity(node).id);
    const [[cells, lengths]] = await connection.read<[bigint[], bigint[]]>(ALL_DISTANCES, { ids });
    const distances = new Uint8Array(nodes.length ** 2).fill(UNREACHED);
    for (const i of nodes.keys()) distances[i * nodes.length + i] = 0;
    for (const [i, cell] of cells.entries()) distances[Number(cell)] = Number(lengths[i]);
    return distances;
  };
}

function* pairsOf(kb: KnowledgeBase): Iterable<[string, string]> {
  for (const { key, targets } of itemsOf(kb, linksItem)) for (const target of targets) yield [key, target];
}

/** Loads the graph and indexes of a push by batched `MERGE` on string ids, one transaction after another. */
export async function mergeKb(connection: Connection, kb: KnowledgeBase, fullText: "first" | "last"): Promise<void> {
  const merge = async (cypher: string, items: Iterable<unknown>): Promise<void> => {
    const rows: unknown[] = [];
    const flush = (): Promise<unknown> => connection.write((run) => run(cypher, { rows }));
    for (const item of items) {
      if (rows.push(item) < MERGE_ROWS) continue;
      await flush();
      rows.length = 0;
    }
    await flush();
  };
  for (const schema of ["keys", "entities", "aliases"]) await connection.ensureSchema(schema);
  if (fullText === "first") await connection.ensureSchema("search");
  await merge(MERGES.entities, itemsOf(kb, entityItem));
  await merge(MERGES.links, pairsOf(kb));
  await merge(MERGES.aliases, aliasItems(kb));
  await connection.ensureSchema("search");
  await connection.read(query("push/await-search"));
}
