// A first push makes this after the nodes, as filling an index at once is far faster than node by node.
CREATE CONSTRAINT sixhop_entity IF NOT EXISTS FOR (n:SixhopEntity) REQUIRE (n.kb, n.id) IS UNIQUE;
