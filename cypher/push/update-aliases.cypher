// As create-aliases, for aliases that may be there already.
UNWIND $rows AS row
MERGE (alias:SixhopAlias {kb: $kb, text: row[0]})
SET alias.occurrences = row[1], alias.stamp = row[2]
WITH alias, row, [sense IN row[3] | sense[0]] AS ids
FOREACH (old IN [(alias)-[of:ALIAS_OF]->(e:SixhopEntity {kb: $kb}) WHERE NOT e.id IN ids | of] | DELETE old)
WITH alias, row
UNWIND row[3] AS sense
MATCH (e:SixhopEntity {kb: $kb, id: sense[0]})
MERGE (alias)-[of:ALIAS_OF]->(e)
SET of.count = sense[1]
