// The names that the KB lacks most often. Needs --record graph.
// :param {kb: 'example', run: 'default'}
MATCH (document:SixhopDocument {kb: $kb, run: $run})-[:HAS_MENTION]->(mention)
WHERE mention.entity IS NULL
RETURN mention.text AS name, count(*) AS mentions, count(DISTINCT document) AS documents
ORDER BY mentions DESC, name LIMIT 50
