import QUERY from "#cypher/browser/linked-entities";
import type { LinkedMention } from "../../../src/documents/document.ts";

/** Neo4j Browser draws no more at first. */
const MAX_NODES = 300;

/** The query for some mentions' entities and paths. Its parameters are written in, so that it is one paste. */
export function cypherFor(mentions: LinkedMention[], kb: string): string {
  const winners = mentions.flatMap(({ entity }) => entity ?? []);
  const steps = mentions
    .flatMap(({ support = [] }) => support)
    .flatMap(({ forward, backward }) => [...(forward ?? []), ...(backward ?? [])]);
  const ids = [...new Set([...winners, ...steps])].slice(0, MAX_NODES);
  // JSON's strings and lists are Cypher's too.
  return QUERY.replace(/^\/\/.*\r?\n/gm, "").replace(/\$kb|\$ids/g, (name) =>
    JSON.stringify(name === "$kb" ? kb : ids),
  );
}
