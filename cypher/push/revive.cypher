// Gives a returning entity its old node, with all that is attached to it.
UNWIND $rows AS id
MATCH (n:SixhopRetired {kb: $kb, id: id})
WITH id, head(collect(n)) AS n
REMOVE n:SixhopRetired
SET n:SixhopEntity
