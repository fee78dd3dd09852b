// The chunks of one of a KB's files, such as the log of its updates.
MATCH (chunk:SixhopChunk {kb: $kb, file: $file})
RETURN chunk.bytes
ORDER BY chunk.index
