// The same in a mapped graph. `Label` and `key` stand for the mapping's labels and id property.
MATCH (n:`Label`)
WHERE n.`key` IN $ids AND all(rule IN $filter WHERE n[rule[0]] IN rule[1])
RETURN n.`key`, elementId(n)
