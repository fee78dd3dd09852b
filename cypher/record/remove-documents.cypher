// Removes documents after clear.cypher. A node to which others attached anything stays as retired.
UNWIND $ids AS id
MATCH (document:SixhopDocument {kb: $kb, run: $run, id: id})
REMOVE document:SixhopDocument
SET document:SixhopRetired, document.document = id
REMOVE document.id
WITH document
WHERE NOT (document)--()
DELETE document
