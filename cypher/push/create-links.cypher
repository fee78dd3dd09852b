// Adds the links of entities that have none. Each of $ids is looked up once, and rows refer to them by place:
// a row is [source, stamp, targets]. Nothing is written if one of them is missing.
UNWIND range(0, size($ids) - 1) AS i
OPTIONAL MATCH (e:SixhopEntity {kb: $kb, id: $ids[i]})
WITH i, e ORDER BY i
WITH collect(e) AS nodes
WHERE size(nodes) = size($ids)
// Two of these would deadlock on popular entities. So they look up side by side, and lock the mark to write in turn.
OPTIONAL MATCH (mark:SixhopKb {name: $kb})
SET mark.changedAt = datetime()
WITH nodes
UNWIND $rows AS row
WITH nodes[row[0]] AS source, row[1] AS stamp, [i IN row[2] | nodes[i]] AS targets
SET source.linkStamp = stamp
FOREACH (target IN targets | CREATE (source)-[:LINKS_TO]->(target))
RETURN count(*) AS written
