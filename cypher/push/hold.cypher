// Part of each transaction of a push. It locks the mark, and gives no row if another push has taken over.
MATCH (mark:SixhopKb {name: $kb})
SET mark.changedAt = datetime()
WITH mark
WHERE mark.revision = $revision
SET mark.overwriting = $overwriting
RETURN mark.name
