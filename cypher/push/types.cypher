// Adds types to the tree. row.parents holds the parent, or nothing for a root. The stamp only says that sixhop made one.
UNWIND $rows AS row
MERGE (type:SixhopType {kb: $kb, path: row.path})
ON CREATE SET type.stamp = 0
SET type.name = coalesce(type.name, row.name)
FOREACH (path IN row.parents |
  MERGE (parent:SixhopType {kb: $kb, path: path})
  ON CREATE SET parent.stamp = 0
  MERGE (type)-[:SUBTYPE_OF]->(parent))
