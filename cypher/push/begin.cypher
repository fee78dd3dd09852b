// Marks a KB as not whole, and takes it over from an earlier push. Gives no row if another push began since $previous.
MERGE (mark:SixhopKb {name: $kb})
SET mark.format = $format
WITH mark, mark.revision AS previous
WHERE coalesce(previous, '') IN [$previous, $revision]
SET mark.revision = $revision, mark.whole = false
RETURN previous
