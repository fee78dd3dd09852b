// Takes out every type that sixhop made and that is not among $paths. A node to which others added anything stays as retired.
MATCH (n:SixhopType {kb: $kb})
WHERE NOT n.path IN $paths AND n.stamp IS NOT NULL
FOREACH (own IN [(n)-[of:SUBTYPE_OF]->(:SixhopType) | of] | DELETE own)
WITH collect(n) AS unused
UNWIND unused AS n
REMOVE n:SixhopType, n.stamp
SET n:SixhopRetired
WITH n
WHERE NOT (n)--() AND size(labels(n)) = 1 AND all(property IN keys(n) WHERE property IN ['kb', 'path', 'name'])
DELETE n
