// Adds types to the tree. row.parents holds the parent, or nothing for a root.
UNWIND $rows AS row
MERGE (type:SixhopType {kb: $kb, path: row.path})
SET type.name = row.name
FOREACH (path IN row.parents |
  MERGE (parent:SixhopType {kb: $kb, path: path})
  MERGE (type)-[:SUBTYPE_OF]->(parent))
