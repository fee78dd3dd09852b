// A document's mentions, their best candidates, and the strongest edges between those. Needs --record graph.
// :param {kb: 'example', run: 'default', document: 'concert'}
MATCH (:SixhopDocument {kb: $kb, run: $run, id: $document})-[:HAS_MENTION]->(mention)
// A name that is repeated is drawn once, and a long document by its first 25 names.
WITH mention ORDER BY mention.start
WITH mention.text AS text, mention.entity AS entity, head(collect(mention)) AS mention
ORDER BY mention.start LIMIT 25
OPTIONAL MATCH (mention)-[choice:CHOSE|CONSIDERED]->(candidate)
WITH collect(DISTINCT mention) AS mentions, collect(choice) AS choices, collect(DISTINCT candidate) AS candidates
RETURN mentions, choices, candidates,
  [candidate IN candidates | [(candidate)-[edge:RELATED_TO]->(other) WHERE other IN candidates | edge]] AS edges
