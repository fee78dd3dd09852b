// Every alias of a KB, with the entities that it names.
MATCH (alias:SixhopAlias {kb: $kb})
RETURN alias.text, alias.occurrences, alias.stamp,
  [(alias)-[sense:ALIAS_OF]->(e:SixhopEntity {kb: $kb}) | [e.id, sense.count]] AS senses
