// The keys of recorded runs.
CREATE CONSTRAINT sixhop_run IF NOT EXISTS FOR (n:SixhopRun) REQUIRE (n.kb, n.name) IS UNIQUE;
CREATE CONSTRAINT sixhop_document IF NOT EXISTS FOR (n:SixhopDocument) REQUIRE (n.kb, n.run, n.id) IS UNIQUE;
CREATE INDEX sixhop_document_run IF NOT EXISTS FOR (n:SixhopDocument) ON (n.kb, n.run);
CREATE INDEX sixhop_mentioned IF NOT EXISTS FOR ()-[r:MENTIONS_ENTITY]-() ON (r.entity);
