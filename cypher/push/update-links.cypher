// As create-links, for entities that may have links. One that stays is not touched.
UNWIND range(0, size($ids) - 1) AS i
OPTIONAL MATCH (e:SixhopEntity {kb: $kb, id: $ids[i]})
WITH i, e ORDER BY i
WITH collect(e) AS nodes
WHERE size(nodes) = size($ids)
UNWIND $rows AS row
WITH nodes[row[0]] AS source, row[1] AS stamp, [i IN row[2] | nodes[i]] AS targets
SET source.linkStamp = stamp
FOREACH (old IN [(source)-[link:LINKS_TO]->(target:SixhopEntity {kb: $kb}) WHERE NOT target IN targets | link] | DELETE old)
FOREACH (target IN targets | MERGE (source)-[:LINKS_TO]->(target))
RETURN count(*) AS written
