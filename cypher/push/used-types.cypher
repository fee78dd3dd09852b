// The types that some entity has.
MATCH (type:SixhopType {kb: $kb})
WHERE EXISTS { (type)<-[:HAS_TYPE]-(:SixhopEntity) }
RETURN type.path
