// Gives a returning entity its old node, with all that is attached to it. update-entities follows, with these rows.
UNWIND $rows AS row
MATCH (n:SixhopRetired {kb: $kb, id: row[0]})
WHERE NOT EXISTS { (:SixhopEntity {kb: $kb, id: row[0]}) }
WITH row[0] AS id, head(collect(n)) AS n
REMOVE n:SixhopRetired
SET n:SixhopEntity
