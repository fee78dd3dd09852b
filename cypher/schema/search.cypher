// A first push makes this after the nodes. The server fills it in the background.
CREATE FULLTEXT INDEX sixhop_names IF NOT EXISTS FOR (n:SixhopEntity|SixhopAlias) ON EACH [n.name, n.text];
