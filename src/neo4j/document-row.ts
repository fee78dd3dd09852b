// What is recorded of a linked document, as the queries in `cypher/record` take it.
import { hash } from "node:crypto";
import { withCodePoints } from "../documents/check.ts";
import type { Document, LinkedDocument, LinkedMention, Support } from "../documents/document.ts";
import { InputError } from "../errors.ts";
import { stringifyJson } from "../files/json.ts";
import { isStorable } from "../kb/store.ts";
import type { LinkOptions } from "../linking/options.ts";
import { EXPLAINED_CANDIDATES } from "../linking/output.ts";
import type { RecordMode } from "./record-modes.ts";

const CANDIDATES = 3;
const MAX_MENTIONS = 2000;

type Properties = Record<string, unknown>;

interface EntityRef {
  entity: string;
  name: string;
}

interface CandidateRow extends EntityRef {
  isWinner: boolean;
  properties: Properties;
}

/** Mentions and edges refer to candidates by their place. */
interface GraphRows {
  candidates: CandidateRow[];
  mentions: { properties: Properties; candidates: bigint[] }[];
  edges: { from: bigint; to: bigint; properties: Properties }[];
}

export interface DocumentRow extends GraphRows {
  id: string;
  hasOwnId: boolean;
  text: string | null;
  links: (EntityRef & { count: bigint; score: number })[];
}

export const hasOwnId = ({ id }: Document): boolean => id !== undefined && id !== null;

/** A document's id as text. The hash of its text stands in where it has none, and that of an id too long to index. */
export function recordedId(document: Document): string {
  const { id, text } = document;
  const given = !hasOwnId(document) ? "" : typeof id === "string" ? id : stringifyJson(id);
  return isStorable(given) && given.isWellFormed() ? given : hash("sha256", JSON.stringify(given || text)).slice(0, 32);
}

const listed = ({ topK, explain }: LinkOptions): number => topK ?? (explain ? EXPLAINED_CANDIDATES : 0);

/** The options that give a recording all that it needs. */
export function optionsToRecord(options: LinkOptions, mode: RecordMode | undefined): LinkOptions {
  return mode === "graph" ? { ...options, explain: true, topK: Math.max(CANDIDATES, listed(options)) } : options;
}

/** Takes out of a result what `optionsToRecord` added to it. */
export function asAsked(linked: LinkedDocument, options: LinkOptions, mode: RecordMode | undefined): LinkedDocument {
  if (mode !== "graph") return linked;
  const mentions = linked.mentions.map((mention): LinkedMention => {
    const ranking = mention.ranking!.slice(0, listed(options));
    if (options.explain) return { ...mention, ranking };
    const bare = ranking.map(({ entity, name, score }) => ({ entity, name, score }));
    return { ...mention, ranking: options.topK ? bare : undefined, support: undefined };
  });
  return { ...linked, mentions };
}

function edgeProperties({ weight, share, pathRelatedness, textSimilarity, forward, backward }: Support): Properties {
  const [forwardLength, backwardLength] = [forward, backward].map((path) => path && BigInt(path.length - 1));
  const caption = `${weight.toFixed(2)} (${forwardLength ?? "–"}/${backwardLength ?? "–"})`;
  const paths = { forwardPath: forward, backwardPath: backward, forwardLength, backwardLength };
  return { weight, share, pathRelatedness, textSimilarity, ...paths, caption };
}

function graphOf(mentions: LinkedMention[]): GraphRows {
  const graph: GraphRows = { candidates: [], mentions: [], edges: [] };
  // Mentions that were ranked alike share their candidates.
  const groups = new Map<string, { places: bigint[]; support: Support[] }>();
  const placeOf = new Map<string, bigint>();
  for (const { start, end, text, entity, score, ranking, support } of mentions) {
    if (!ranking || !support) throw new InputError("to record its graph, link a document with { explain: true }");
    const best = ranking.slice(0, CANDIDATES);
    const likeness = JSON.stringify([text, entity, best]);
    if (!groups.has(likeness)) {
      const places = best.map(({ signals, ...ranked }, rank) => {
        const { contributions: _, ...candidate } = ranked;
        const place = BigInt(graph.candidates.length);
        graph.candidates.push({
          ...candidate,
          isWinner: rank === 0 && entity !== null,
          properties: { ...candidate, ...signals },
        });
        placeOf.set(JSON.stringify([text.trim(), candidate.entity]), place);
        return place;
      });
      groups.set(likeness, { places, support });
    }
    const properties = { start: BigInt(start), end: BigInt(end), text, entity, score };
    graph.mentions.push({ properties, candidates: groups.get(likeness)!.places });
  }
  const joined = new Set<string>();
  for (const { places, support } of groups.values()) {
    for (const supporter of support) {
      const [from, to] = [places[0], placeOf.get(JSON.stringify([supporter.mention, supporter.entity]))];
      if (to === undefined || to === from || joined.has(`${to} ${from}`)) continue;
      joined.add(`${from} ${to}`);
      graph.edges.push({ from, to, properties: edgeProperties(supporter) });
    }
  }
  return graph;
}

export function documentRow(linked: LinkedDocument, mode: RecordMode): DocumentRow {
  const links = new Map<string, DocumentRow["links"][number]>();
  for (const { entity, name, score } of linked.mentions) {
    if (entity === null) continue;
    const { count = 0n, score: best = 0 } = links.get(entity) ?? {};
    links.set(entity, { entity, name: name!, count: count + 1n, score: Math.max(score, best) });
  }
  const hasGraph = mode === "graph";
  const graph = graphOf(hasGraph ? withCodePoints(linked).mentions.slice(0, MAX_MENTIONS) : []);
  return {
    id: recordedId(linked),
    hasOwnId: hasOwnId(linked),
    text: hasGraph ? linked.text : null,
    links: [...links.values()],
    ...graph,
  };
}
