// The KBs in this database, each with its version and whether it is whole.
MATCH (mark:SixhopKb)
RETURN properties(mark) AS mark
ORDER BY mark.name
