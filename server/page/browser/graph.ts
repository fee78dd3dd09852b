// The part of a document's candidate graph that is drawn, laid out with one candidate a row.
import type { LinkedMention, Support } from "../../../src/documents/document.ts";

const NAMES = 7;
/** For each name but the chosen one, beside those that support another. */
const CANDIDATES = 3;

export interface GraphNode {
  /** Null for NIL. */
  entity: string | null;
  name: string;
  score?: number;
  row: number;
}

export interface GraphName {
  mention: LinkedMention;
  nodes: GraphNode[];
}

export interface GraphEdge {
  rows: [number, number];
  support: Support;
  /** Whether it supports the chosen mention. */
  isChosen: boolean;
}

export interface Graph {
  names: GraphName[];
  edges: GraphEdge[];
  rows: number;
  /** The names that the document has beside these. */
  omitted: number;
}

/** The chosen name, those that support it, and then the nearest. A repeated name is drawn once. */
function namesAround(chosen: LinkedMention, mentions: LinkedMention[]): LinkedMention[] {
  const supporters = new Set(chosen.support?.map(({ mention }) => mention));
  const isOther = ({ text }: LinkedMention): number => Number(!supporters.has(text.trim()));
  const distance = ({ start }: LinkedMention): number => Math.abs(start - chosen.start);
  const byText = new Map([[chosen.text.trim(), chosen]]);
  for (const mention of mentions.toSorted((a, b) => isOther(a) - isOther(b) || distance(a) - distance(b)))
    if (!byText.has(mention.text.trim())) byText.set(mention.text.trim(), mention);
  return [...byText.values()];
}

export function graphAround(chosen: LinkedMention, mentions: LinkedMention[]): Graph {
  const all = namesAround(chosen, mentions);
  const shown = all.slice(0, NAMES);
  const supports = shown.flatMap(({ support = [] }) => support);
  let rows = 0;
  const names = shown
    .toSorted((a, b) => a.start - b.start)
    .map((mention): GraphName => {
      const { text, ranking = [] } = mention;
      const lent = supports.filter((support) => support.mention === text.trim());
      const candidates = new Map<string | null, { name: string; score?: number }>();
      if (mention.entity === null) candidates.set(null, { name: "NIL", score: mention.score });
      for (const candidate of mention === chosen ? ranking : ranking.slice(0, CANDIDATES))
        candidates.set(candidate.entity, candidate);
      for (const { entity, name } of lent)
        candidates.set(entity, ranking.find((own) => own.entity === entity) ?? { name });
      const nodes = Array.from(candidates, ([entity, { name, score }]) => ({ entity, name, score, row: rows++ }));
      return { mention, nodes };
    });

  const rowOf = (text: string, entity: string | null): number | undefined =>
    names.find(({ mention }) => mention.text.trim() === text)?.nodes.find((node) => node.entity === entity)?.row;
  // Two winners often support each other. The chosen one comes first, so its side of the edge is kept.
  const edges = new Map<string, GraphEdge>();
  for (const mention of shown) {
    for (const support of mention.support ?? []) {
      const [a, b] = [rowOf(mention.text.trim(), mention.entity), rowOf(support.mention, support.entity)];
      if (a === undefined || b === undefined || a === b) continue;
      const ends: [number, number] = [Math.min(a, b), Math.max(a, b)];
      if (!edges.has(ends.join())) edges.set(ends.join(), { rows: ends, support, isChosen: mention === chosen });
    }
  }
  return { names, edges: [...edges.values()], rows, omitted: all.length - shown.length };
}
