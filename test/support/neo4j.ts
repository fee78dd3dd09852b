import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Neo4jServer } from "../../scripts/services/neo4j.ts";
import { addressOf } from "../../src/neo4j/address.ts";
import { Connection } from "../../src/neo4j/connection.ts";
import { scratch } from "./fixtures.ts";

/** The URL of a KB that no other test uses, on the shared server. */
export const newUrl = () => `${process.env.NEO4J_URI}#${randomUUID()}`;

/** Runs a query with the KB's name as `$kb`. Integers come back as bigints. */
export const cypher = (url, text, parameters = {}): Promise<unknown[][]> =>
  Connection.using(addressOf(url), (connection) => connection.write((run) => run(text, parameters)));

export const single = async (url, text) => (await cypher(url, text))[0][0] as bigint;

/** A server for one test to stop and start, and its URL with the password. It is not started. */
export async function ownServer(): Promise<[Neo4jServer, string]> {
  const server = await Neo4jServer.create(join(scratch(), "neo4j"));
  return [server, server.env.NEO4J_URI.replace("//", `//neo4j:${server.env.NEO4J_PASSWORD}@`)];
}

/** Every node and relationship of a pushed KB, in a form that compares. */
export async function graphOf(url) {
  const shown = (value) => JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? `${inner}n` : inner));
  const sorted = (properties) =>
    Object.entries(properties)
      .filter(([key]) => key !== "kb")
      .sort(([a], [b]) => (a < b ? -1 : 1));
  const nodes = await cypher(url, "MATCH (n {kb: $kb}) RETURN labels(n), properties(n)");
  const relationships = await cypher(
    url,
    "MATCH (a {kb: $kb})-[r]->(b) RETURN coalesce(a.id, a.text, a.path), type(r), properties(r), coalesce(b.id, b.path)",
  );
  return [...nodes.map(([labels, properties]) => [labels, sorted(properties)]), ...relationships].map(shown).sort();
}
