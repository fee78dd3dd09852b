// The names of the files that training has left with a KB: its weights, and its fine-tuned models.
MATCH (chunk:SixhopChunk {kb: $kb})
WHERE chunk.file STARTS WITH 'weights'
RETURN DISTINCT chunk.file AS file
ORDER BY file
