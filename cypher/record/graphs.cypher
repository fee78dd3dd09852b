// Each document's candidate graph. Mentions and edges refer to its candidates by place.
UNWIND $documents AS row
MATCH (document:SixhopDocument {kb: $kb, run: $run, id: row.id})
CALL {
  WITH row
  UNWIND range(0, size(row.candidates) - 1) AS i
  WITH i, row.candidates[i] AS given
  CREATE (candidate:SixhopCandidate)
  SET candidate = given.properties
  FOREACH (_ IN CASE WHEN given.isWinner THEN [1] ELSE [] END | SET candidate:SixhopWinner)
  WITH i, given, candidate
  CALL {
    WITH given, candidate
    MATCH (e) WHERE elementId(e) = given.element
    CREATE (candidate)-[:STANDS_FOR]->(e)
  }
  WITH i, candidate ORDER BY i
  RETURN collect(candidate) AS candidates
}
FOREACH (given IN row.mentions |
  CREATE (document)-[:HAS_MENTION]->(mention:SixhopMention)
  SET mention = given.properties
  FOREACH (winner IN [i IN given.candidates[..1] | candidates[i]] | CREATE (mention)-[:CHOSE {score: winner.score}]->(winner))
  FOREACH (other IN [i IN given.candidates[1..] | candidates[i]] | CREATE (mention)-[:CONSIDERED {score: other.score}]->(other)))
FOREACH (edge IN row.edges |
  FOREACH (from IN [candidates[edge.from]] |
    FOREACH (to IN [candidates[edge.to]] |
      CREATE (from)-[related:RELATED_TO]->(to)
      SET related = edge.properties)))
