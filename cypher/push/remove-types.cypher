// Takes out every type that is not among $paths. A node to which others added anything stays as retired.
MATCH (n:SixhopType {kb: $kb})
WHERE NOT n.path IN $paths
FOREACH (own IN [(n)-[of:SUBTYPE_OF]->(:SixhopType) | of] | DELETE own)
WITH collect(n) AS unused
UNWIND unused AS n
REMOVE n:SixhopType
SET n:SixhopRetired
WITH n
WHERE NOT (n)--() AND size(labels(n)) = 1 AND all(property IN keys(n) WHERE property IN ['kb', 'path', 'name'])
DELETE n
