// The names that a pushed KB has for some ids.
MATCH (e:SixhopEntity {kb: $kb}) WHERE e.id IN $ids
RETURN e.id, e.name
