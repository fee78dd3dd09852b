// The entities whose name or alias matches a Lucene query, in a pushed KB.
// :param {kb: 'example', query: 'mercury'}
CALL db.index.fulltext.queryNodes('sixhop_names', $query) YIELD node, score
WHERE node.kb = $kb
MATCH (node)-[:ALIAS_OF*0..1]->(entity:SixhopEntity)
RETURN entity.id AS id, entity.name AS name, max(score) AS score
ORDER BY score DESC, id LIMIT 25
