// Which entities each document mentions. A link is [element id, entity id, count, score].
UNWIND $documents AS row
MATCH (document:SixhopDocument {kb: $kb, run: $run, id: row.id})
SET document.text = row.text
WITH document, row
UNWIND row.links AS link
MATCH (e) WHERE elementId(e) = link[0]
CREATE (document)-[:MENTIONS_ENTITY {entity: link[1], count: link[2], score: link[3]}]->(e)
