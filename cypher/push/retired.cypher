// The ids of the entities that a KB once had, and whose nodes others still use.
MATCH (n:SixhopRetired {kb: $kb})
WHERE n.id IS NOT NULL AND NOT EXISTS { (:SixhopEntity {kb: $kb, id: n.id}) }
RETURN DISTINCT n.id
