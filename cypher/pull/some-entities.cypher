// As entities, for those with these $keys as their ids.
MATCH (e:SixhopEntity {kb: $kb})
WHERE e.id IN $keys
RETURN e.id, e.name, e.description, e.popularity, e.url, e.stamp, e.linkStamp,
  [(e)-[:HAS_TYPE]->(type:SixhopType) | type.path] AS types,
  [(e)-[:LINKS_TO]->(target:SixhopEntity {kb: $kb}) | target.id] AS targets,
  e.wikidata, e.forbidden
