// Removes a run's own node, once its documents are gone.
MATCH (run:SixhopRun {kb: $kb, name: $run})
DETACH DELETE run
