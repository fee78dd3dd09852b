// Takes aliases out of a KB. A node to which others added anything stays as retired.
UNWIND $rows AS key
MATCH (n:SixhopAlias {kb: $kb, text: key})
FOREACH (own IN [(n)-[of:ALIAS_OF]->(:SixhopEntity {kb: $kb}) | of] | DELETE own)
REMOVE n:SixhopAlias, n.stamp
SET n:SixhopRetired
WITH n
WHERE NOT (n)--() AND size(labels(n)) = 1 AND all(property IN keys(n) WHERE property IN ['kb', 'text', 'occurrences'])
DELETE n
