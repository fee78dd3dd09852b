// The documents that mention an entity, in any run.
// :param {kb: 'example', entity: 'Texas'}
MATCH (document:SixhopDocument {kb: $kb})-[mentions:MENTIONS_ENTITY {entity: $entity}]->(entity)
RETURN document, mentions, entity
ORDER BY mentions.count DESC, document.id LIMIT 100
