// As aliases, for those with these $keys as their texts.
MATCH (alias:SixhopAlias {kb: $kb})
WHERE alias.text IN $keys
RETURN alias.text, alias.occurrences, alias.stamp,
  [(alias)-[sense:ALIAS_OF]->(e:SixhopEntity {kb: $kb}) | [e.id, sense.count]] AS senses
