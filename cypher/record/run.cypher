// Notes a run. Its documents name it by property, so that Browser draws no hub.
MERGE (run:SixhopRun {kb: $kb, name: $run})
ON CREATE SET run.format = $format
SET run.version = $version, run.recordedAt = datetime()
RETURN run.format
