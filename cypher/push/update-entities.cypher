// Writes entities that may be there already. What others added to a node stays.
UNWIND $rows AS row
MERGE (e:SixhopEntity {kb: $kb, id: row[0]})
SET e.name = row[1], e.description = row[2], e.popularity = row[3], e.url = row[4], e.stamp = row[5],
  e.wikidata = row[7], e.forbidden = row[8]
FOREACH (old IN [(e)-[has:HAS_TYPE]->(type:SixhopType) WHERE NOT type.path IN row[6] | has] | DELETE old)
WITH e, row
UNWIND row[6] AS path
MATCH (type:SixhopType {kb: $kb, path: path})
MERGE (e)-[:HAS_TYPE]->(type)
