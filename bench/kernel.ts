import { MAX_BOUND, PathKernel } from "../src/graph/path-kernel.ts";
import { KnowledgeBase } from "../src/kb/knowledge-base.ts";
import { CandidateFinder } from "../src/linking/candidates.ts";
import { generatedId, popularRank } from "./generated-kb.ts";
import { graphologySearches } from "./graphs.ts";
import { perPairSearch } from "./per-pair-search.ts";
import { distinct, seededRandom } from "../models/random.ts";
import { check, figure, startTable, timed } from "./report.ts";
import type { Workspace } from "./workspace.ts";

const CANDIDATES = 100;
const ROUNDS = 8;

export type Search = (nodes: number[]) => Uint8Array | Promise<Uint8Array>;

/** Sets of nodes drawn evenly, or as often as they are linked to. */
export function randomSets(kb: KnowledgeBase, byPopularity = false): number[][] {
  const random = seededRandom(7);
  const count = kb.manifest.counts.entities;
  const draw = (): number =>
    byPopularity ? kb.entityById(generatedId(popularRank(count, random)))!.number : Math.floor(random() * count);
  return Array.from({ length: ROUNDS }, () => distinct(CANDIDATES, draw));
}

/** The candidates of the `chess` test documents in their order, cut into sets. */
export async function documentSets(workspace: Workspace, kb: KnowledgeBase): Promise<number[][]> {
  const finder = new CandidateFinder(kb);
  const sets = [new Set<number>()];
  for (const { text, mentions = [] } of await workspace.documents("chess", "test")) {
    for (const { entity } of mentions.flatMap(({ start, end }) => finder.find(text.slice(start, end)))) {
      if (sets.at(-1)!.add(entity.number).size === CANDIDATES) sets.push(new Set());
    }
  }
  return sets
    .slice(0, -1)
    .slice(0, ROUNDS)
    .map((set) => [...set]);
}

/** A search's mean time for a set, in ms, once it is warm. Its distances must be the kernel's. */
export async function timeSearch(search: Search, sets: number[][], kernel: PathKernel): Promise<number> {
  for (let warmUp = 0, rounds = 0; warmUp < 0.3; )
    warmUp += (await timed(() => search(sets[rounds++ % sets.length]))).seconds;
  let total = 0;
  for (const nodes of sets) {
    const { result, seconds } = await timed(() => search(nodes));
    total += seconds;
    check(Buffer.compare(result, kernel.distances(nodes)) === 0, "every search gives the kernel's distances");
  }
  return (total / sets.length) * 1000;
}

/** All distances up to 6 among 100 candidates: the kernel against its rivals, which also check it. */
export async function kernel(workspace: Workspace): Promise<void> {
  const names = ["chess", "wikispeedia", "large", "full"];
  for (const name of names) await workspace.kb(name);
  const row = startTable("The path kernel (ms for 100 candidates)", [
    "KB",
    "candidates",
    "kernel",
    "tuned search per pair",
    "graphology",
  ]);
  for (const name of names) {
    const kb = KnowledgeBase.open(await workspace.kb(name));
    const isGenerated = name === "large" || name === "full";
    const cases: [string, number[][]][] =
      name === "chess"
        ? [["of the test documents", await documentSets(workspace, kb)]]
        : [["at random", randomSets(kb)]];
    if (isGenerated) cases.push(["by popularity", randomSets(kb, true)]);
    const ours = new PathKernel(kb.graph);
    for (const [label, sets] of cases) {
      const time = (search: Search): Promise<number> => timeSearch(search, sets, ours);
      const own = await time((nodes) => ours.distances(nodes));
      const perPair = await time(perPairSearch(kb.graph));
      let graphology = Infinity;
      for (const search of isGenerated ? [] : Object.values(graphologySearches(kb.graph))) {
        graphology = Math.min(graphology, await time((nodes) => search(nodes, MAX_BOUND)));
      }
      const versus = (rival: number): string =>
        rival === Infinity ? "-" : `${figure(rival)} (${figure(rival / own)}×)`;
      row(`\`${name}\``, label, figure(own), versus(perPair), versus(graphology));
      check(isGenerated ? perPair >= 5 * own : graphology >= 50 * own, `the kernel's speed on ${name}`);
    }
    await kb.close();
  }
}
