// Adds aliases that are known to be absent. A row is [text, occurrences, stamp, senses], and a sense is [id, count].
UNWIND $rows AS row
CREATE (alias:SixhopAlias {kb: $kb, text: row[0], occurrences: row[1], stamp: row[2]})
WITH alias, row
UNWIND row[3] AS sense
MATCH (e:SixhopEntity {kb: $kb, id: sense[0]})
CREATE (alias)-[:ALIAS_OF {count: sense[1]}]->(e)
