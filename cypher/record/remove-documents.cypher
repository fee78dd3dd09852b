// Removes documents after clear.cypher. A node to which others added anything stays as retired.
UNWIND $ids AS id
MATCH (document:SixhopDocument {kb: $kb, run: $run, id: id})
REMOVE document:SixhopDocument
SET document:SixhopRetired, document.document = id
REMOVE document.id
WITH document
WHERE NOT (document)--() AND size(labels(document)) = 1
  AND all(property IN keys(document) WHERE property IN ['kb', 'run', 'document', 'text', 'writer'])
DELETE document
