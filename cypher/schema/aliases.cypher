// A first push makes this after the nodes too.
CREATE CONSTRAINT sixhop_alias IF NOT EXISTS FOR (n:SixhopAlias) REQUIRE (n.kb, n.text) IS UNIQUE;
