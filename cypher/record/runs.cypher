// The recorded runs of a KB.
MATCH (run:SixhopRun {kb: $kb})
RETURN run.name, run.format
ORDER BY run.name
