// The links of a run that most need a second look.
// :param {kb: 'example', run: 'default'}
MATCH (document:SixhopDocument {kb: $kb, run: $run})-[mentions:MENTIONS_ENTITY]->()
RETURN document.id AS document, mentions.entity AS entity, mentions.score AS score
ORDER BY score, document, entity LIMIT 50
