import { importanceRank } from "../graph/importance-rank.ts";
import type { PathKernel } from "../graph/path-kernel.ts";
import { buildCandidateGraph, type CandidateGraph, type CandidateNode, type EdgeSettings } from "./candidate-graph.ts";
import type { Candidate } from "./candidates.ts";
import type { Name } from "./names.ts";
import type { Ranking, ScoredCandidate } from "./ranking.ts";
import type { TextSpace } from "./text-space.ts";

const CONTENDERS = 5;
/** Mass flows to a node whatever its own prior, so a far rarer sense with good neighbours would win too often. */
const MIN_PRIOR_RATIO = 0.05;
/** Added to each cosine before they are normalised, so that one shared word does not take a name's whole SimCon. */
const CONTEXT_SMOOTHING = 0.05;
/** Raised to this power, the shares of IR + SimCon match how often the winner is right. */
const SHARPNESS = 8;

export interface BsaedSettings extends EdgeSettings {
  /** Off, every contender of a name starts with the same CM. */
  usesConfidence: boolean;
  /** Off, SimCon is 0. */
  usesContext: boolean;
}

export const BSAED: BsaedSettings = { pathShare: 0.4, decay: 2, usesConfidence: true, usesContext: true };

export interface BsaedTools {
  kernel: PathKernel;
  space: TextSpace;
  settings: BsaedSettings;
}

export interface WindowResult {
  rankings: Map<Name, Ranking>;
  graph: CandidateGraph;
  /** Each node's Importance Rank. */
  importance: Float64Array;
}

/** The candidates that enter the graph: the five most confident, and any that tie with the fifth. */
export function contenders({ candidates }: Name): Candidate[] {
  const floor = Math.max(MIN_PRIOR_RATIO * (candidates.at(0)?.prior ?? 0), candidates.at(CONTENDERS - 1)?.prior ?? 0);
  return candidates.filter(({ prior }) => prior >= floor);
}

function shares(values: number[]): number[] {
  const total = values.reduce((sum, value) => sum + value, 0);
  return values.map((value) => (total > 0 ? value / total : 0));
}

function nodesOf(name: Name, { usesConfidence }: BsaedSettings): CandidateNode[] {
  const candidates = contenders(name);
  const confidences = shares(candidates.map(({ prior }) => (usesConfidence ? prior : 1)));
  return candidates.map(({ entity }, i) => ({ name, entity, confidence: confidences[i] }));
}

/** Ranks a name's contenders by IR + SimCon. Its other candidates follow, with the little that their priors leave them. */
function rankingOf({ candidates }: Name, signals: { importance: number; context: number }[]): Ranking {
  const reserves = shares(candidates.map(({ prior }) => prior ** 2));
  const contended = reserves.slice(0, signals.length).reduce((sum, reserve) => sum + reserve, 0);
  const scores = shares(signals.map(({ importance, context }) => (importance + context) ** SHARPNESS));
  const scored = candidates.map(
    ({ entity, prior }, i): ScoredCandidate => ({
      entity,
      score: i < scores.length ? scores[i] * contended : reserves[i],
      signals: { prior, ...signals[i] },
      contributions:
        i < scores.length
          ? () => ({ "Importance Rank": signals[i].importance, context: signals[i].context })
          : undefined,
    }),
  );
  // The sort is stable, so a tie keeps the order of the priors.
  return {
    candidates: [...scored.slice(0, scores.length).sort((a, b) => b.score - a.score), ...scored.slice(scores.length)],
  };
}

/** The ranking of a name with at most one contender, which needs no graph. */
export function unopposed(name: Name): Ranking {
  return rankingOf(
    name,
    contenders(name).map(() => ({ importance: 1, context: 1 })),
  );
}

/** Links a window's names together: each takes the candidate with the highest Importance Rank plus context similarity. */
export async function rankWindow(
  names: Name[],
  context: string,
  { kernel, space, settings }: BsaedTools,
): Promise<WindowResult> {
  const groups = names.map((name) => nodesOf(name, settings));
  const nodes = groups.flat();
  const graph = await buildCandidateGraph(nodes, kernel, space, settings);
  const importance = importanceRank(
    graph.weights,
    Float64Array.from(nodes, ({ confidence }) => confidence),
  );

  const inDoubt = settings.usesContext ? groups.filter((group) => group.length > 1).flat() : [];
  const cosines =
    inDoubt.length > 0
      ? await space.contextCosines(
          context,
          inDoubt.map(({ entity }) => entity),
        )
      : [];
  const cosineOf = new Map(inDoubt.map((node, i) => [node, Math.max(0, cosines[i]) + CONTEXT_SMOOTHING]));

  const rankings = new Map<Name, Ranking>();
  let next = 0;
  for (const [g, group] of groups.entries()) {
    const contexts = shares(group.map((node) => cosineOf.get(node) ?? Number(settings.usesContext)));
    const signals = contexts.map((similarity) => ({ importance: importance[next++], context: similarity }));
    rankings.set(names[g], rankingOf(names[g], signals));
  }
  return { rankings, graph, importance };
}
