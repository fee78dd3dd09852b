// Takes entities out of a KB. A node to which others added anything, such as a recorded link, stays as retired.
// Their links and aliases are gone by now.
UNWIND $rows AS key
MATCH (n:SixhopEntity {kb: $kb, id: key})
FOREACH (own IN [(n)-[has:HAS_TYPE]->(:SixhopType) | has] | DELETE own)
REMOVE n:SixhopEntity, n.stamp, n.linkStamp
SET n:SixhopRetired
WITH n
WHERE NOT (n)--() AND size(labels(n)) = 1
  AND all(property IN keys(n) WHERE property IN ['kb', 'id', 'name', 'description', 'popularity', 'url', 'wikidata', 'forbidden'])
DELETE n
