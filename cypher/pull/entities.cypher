// Every entity of a KB, with its types and the ids that it links to.
MATCH (e:SixhopEntity {kb: $kb})
RETURN e.id, e.name, e.description, e.popularity, e.url, e.stamp, e.linkStamp,
  [(e)-[:HAS_TYPE]->(type:SixhopType) | type.path] AS types,
  [(e)-[:LINKS_TO]->(target:SixhopEntity {kb: $kb}) | target.id] AS targets,
  e.wikidata, e.forbidden
