// The nodes that a mapping selects, with the values of $properties and the ids that they link to.
// `Label` stands for the mapping's labels. $filter holds pairs of a property and its allowed values.
MATCH (n:`Label`)
WHERE all(rule IN $filter WHERE n[rule[0]] IN rule[1])
RETURN elementId(n) AS element, labels(n) AS labels, [property IN $properties | n[property]] AS values,
  [(n)-[link]->(target:`Label`)
    WHERE ($relationships IS NULL OR type(link) IN $relationships) AND all(rule IN $filter WHERE target[rule[0]] IN rule[1])
    | CASE WHEN $id IS NULL THEN elementId(target) ELSE target[$id] END] AS targets
