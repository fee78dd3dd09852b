// Writes one chunk of a KB's file.
MERGE (chunk:SixhopChunk {kb: $kb, file: $file, index: $index})
SET chunk.hash = $hash, chunk.bytes = $bytes
