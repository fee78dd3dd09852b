// The entities and aliases that somebody made without naming their KB.
MATCH (n:SixhopEntity|SixhopAlias)
WHERE n.kb IS NULL
RETURN count(*) AS strays, collect(toStringOrNull(coalesce(n.id, n.text, n.name)))[..3] AS examples
