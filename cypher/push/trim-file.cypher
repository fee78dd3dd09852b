// Cuts one of a KB's files to $count chunks, and gives the hashes of those that stay.
MATCH (chunk:SixhopChunk {kb: $kb, file: $file})
WITH chunk, chunk.index AS index, chunk.hash AS hash
FOREACH (surplus IN CASE WHEN index >= $count THEN [chunk] ELSE [] END | DETACH DELETE surplus)
RETURN index, hash
