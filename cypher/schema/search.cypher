// Made after the first load, as filling it at once is far faster than node by node.
CREATE FULLTEXT INDEX sixhop_names IF NOT EXISTS FOR (n:SixhopEntity|SixhopAlias) ON EACH [n.name, n.text];
CALL db.awaitIndex('sixhop_names', 86400);
