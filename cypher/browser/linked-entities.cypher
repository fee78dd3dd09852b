// Some entities of a pushed KB, and the links among them. The web page fills it in with those of a document.
// :param {kb: 'example', ids: ['Freddie_Mercury', 'Queen_band']}
WITH $kb AS kb, $ids AS ids
MATCH (entity:SixhopEntity {kb: kb}) WHERE entity.id IN ids
OPTIONAL MATCH (entity)-[link:LINKS_TO]->(other:SixhopEntity) WHERE other.id IN ids
RETURN entity, collect(link) AS links
