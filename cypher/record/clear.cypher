// Removes all that was recorded of some documents but their own nodes, which it makes.
// Gives those that this $writer has written before.
UNWIND $ids AS id
MERGE (document:SixhopDocument {kb: $kb, run: $run, id: id})
WITH document, document.writer = $writer AS isRepeated
SET document.writer = $writer
FOREACH (old IN [(document)-[mentions:MENTIONS_ENTITY]->() | mentions] | DELETE old)
FOREACH (old IN [(document)-[:HAS_MENTION]->(:SixhopMention)-[:CHOSE|CONSIDERED]->(n:SixhopCandidate) | n] | DETACH DELETE old)
FOREACH (old IN [(document)-[:HAS_MENTION]->(n:SixhopMention) | n] | DETACH DELETE old)
WITH document, isRepeated
WHERE isRepeated
RETURN document.id
