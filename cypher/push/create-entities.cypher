// Adds entities that are known to be absent.
// A row is [id, name, description, popularity, url, stamp, types, wikidata, forbidden].
UNWIND $rows AS row
CREATE (e:SixhopEntity {kb: $kb, id: row[0], name: row[1], description: row[2], popularity: row[3], url: row[4], stamp: row[5],
  wikidata: row[7], forbidden: row[8]})
WITH e, row
UNWIND row[6] AS path
MATCH (type:SixhopType {kb: $kb, path: path})
CREATE (e)-[:HAS_TYPE]->(type)
