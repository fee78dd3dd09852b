// Some of the properties that the mapping's nodes have, for the message when a mapping names others.
MATCH (n:`Label`)
WITH n LIMIT 10000
UNWIND keys(n) AS property
RETURN DISTINCT property
ORDER BY property
