// Marks a KB as whole.
MATCH (mark:SixhopKb {name: $kb})
SET mark += $properties, mark.whole = true
REMOVE mark.overwriting
