// A shortest path of up to 6 links each way between two entities of a pushed KB.
// :param {kb: 'example', a: 'Freddie_Mercury', b: 'Wembley_Stadium'}
MATCH (a:SixhopEntity {kb: $kb, id: $a}), (b:SixhopEntity {kb: $kb, id: $b})
// With a lower bound of 0, shortestPath does not throw where both ends are one node.
OPTIONAL MATCH forward = shortestPath((a)-[:LINKS_TO*0..6]->(b))
OPTIONAL MATCH backward = shortestPath((b)-[:LINKS_TO*0..6]->(a))
RETURN forward, backward
