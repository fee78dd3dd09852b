// Waits until the full-text index is filled.
CALL db.awaitIndex('sixhop_names', 86400)
