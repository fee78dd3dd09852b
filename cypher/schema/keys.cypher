// The keys of a KB's nodes. Each includes the KB's name, so one database holds several.
CREATE CONSTRAINT sixhop_kb IF NOT EXISTS FOR (n:SixhopKb) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT sixhop_type IF NOT EXISTS FOR (n:SixhopType) REQUIRE (n.kb, n.path) IS UNIQUE;
CREATE INDEX sixhop_retired IF NOT EXISTS FOR (n:SixhopRetired) ON (n.kb, n.id);
