// Every score of one name's candidates, with the edges and hyperlink paths behind them. Needs --record graph.
// :param {kb: 'example', run: 'default', document: 'concert', mention: 'Mercury'}
MATCH (:SixhopDocument {kb: $kb, run: $run, id: $document})-[:HAS_MENTION]->(:SixhopMention {text: $mention})
  -[:CHOSE|CONSIDERED]->(candidate)
WITH DISTINCT candidate
RETURN candidate.entity AS entity, candidate:SixhopWinner AS chosen, candidate.score AS score,
  candidate.prior AS prior, candidate.importance AS importance, candidate.context AS context,
  [(candidate)-[edge:RELATED_TO]-(other) | {with: other.entity, weight: edge.weight, paths: [edge.forwardPath, edge.backwardPath]}] AS support
ORDER BY chosen DESC, score DESC
