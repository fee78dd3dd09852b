// The nodes of a pushed KB's entities. An element id holds within this transaction.
UNWIND $ids AS id
MATCH (e:SixhopEntity {kb: $kb, id: id})
RETURN id, elementId(e)
