// The same where the mapping names no id. Neo4j reuses element ids, so the caller compares the name too.
UNWIND $ids AS id
MATCH (n:`Label`)
WHERE elementId(n) = id
RETURN id, elementId(n), n[$name]
