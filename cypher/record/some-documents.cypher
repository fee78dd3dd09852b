// Some ids of a run's documents.
MATCH (document:SixhopDocument {kb: $kb, run: $run})
RETURN document.id
LIMIT 500
