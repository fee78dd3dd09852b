import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { type Edge, graphOf, graphologySearches } from "../../bench/graphs.ts";
import { perPairSearch } from "../../bench/per-pair-search.ts";
import { distinct, seededRandom } from "../../models/random.ts";
import { PathKernel, UNREACHED } from "../../src/graph/path-kernel.ts";
import { shortestPath } from "../../src/graph/shortest-path.ts";

const BOUNDS = [1, 2, 3, 4, 5, 6];

// Sparse graphs, as those have the long paths and the dead ends.
const cases = fc
  .tuple(fc.integer({ min: 1, max: 50 }), fc.integer({ min: 0, max: 30 }))
  .chain(([nodeCount, tenths]) => {
    const node = fc.noBias(fc.nat(nodeCount - 1));
    const edgeCount = Math.floor((nodeCount * tenths) / 10);
    return fc.record({
      nodeCount: fc.constant(nodeCount),
      edges: fc.array(fc.tuple(node, node), { minLength: edgeCount, maxLength: edgeCount }),
      nodes: fc.array(node, { maxLength: 12, size: "max" }),
      without: node,
    });
  });

test("the kernel equals graphology-shortest-path at every bound", async () => {
  const seen = new Set();
  await fc.assert(
    fc.property(cases, ({ nodeCount, edges, nodes }) => {
      const graph = graphOf(nodeCount, edges);
      const kernel = new PathKernel(graph);
      const { perPair } = graphologySearches(graph);
      for (const bound of BOUNDS) {
        const distances = kernel.distances(nodes, { bound });
        expect(distances).toEqual(perPair(nodes, bound));
        for (const distance of distances) seen.add(distance);
      }
      expect(perPairSearch(graph)(nodes)).toEqual(kernel.distances(nodes));
    }),
  );
  expect(seen).toEqual(new Set([0, ...BOUNDS, UNREACHED]));
});

/** The oracle's distances in a graph that lacks a node. */
function searchWithout(nodeCount: number, edges: Edge[], without: number) {
  const { perSource } = graphologySearches(
    graphOf(
      nodeCount,
      edges.filter((edge) => !edge.includes(without)),
    ),
  );
  return (nodes: number[], bound: number) =>
    perSource(nodes, bound).map((distance, cell) => (nodes[cell % nodes.length] === without ? UNREACHED : distance));
}

test("leaving a node out equals removing it", async () => {
  await fc.assert(
    fc.property(cases, ({ nodeCount, edges, nodes, without }) => {
      const kernel = new PathKernel(graphOf(nodeCount, edges));
      const expected = searchWithout(nodeCount, edges, without);
      for (const bound of BOUNDS) expect(kernel.distances(nodes, { bound, without })).toEqual(expected(nodes, bound));
    }),
  );
});

// The kernel takes the lowest nodes for hubs, which must be harmless where they are not.
test.each([
  ["by degree", false],
  ["against degree", true],
])("the kernel is exact on skewed graphs numbered %s, with and without a hub", async (_, isMirrored) => {
  const skewed = fc.record({
    seed: fc.nat(),
    nodeCount: fc.noBias(fc.integer({ min: 200, max: 800 })),
    meanDegree: fc.integer({ min: 1, max: 6 }),
    count: fc.integer({ min: 2, max: 40 }),
    hub: fc.nat(3),
  });
  await fc.assert(
    fc.property(skewed, ({ seed, nodeCount, meanDegree, count, hub }) => {
      const random = seededRandom(seed);
      const numbered = (rank) => (isMirrored ? nodeCount - 1 - rank : rank);
      const node = (skew) => numbered(Math.floor(nodeCount * random() ** skew));
      const edges = Array.from({ length: nodeCount * meanDegree }, (): Edge => [node(2), node(3)]);
      const nodes = Array.from({ length: count }, () => node(2));
      const kernel = new PathKernel(graphOf(nodeCount, edges));
      for (const without of [undefined, numbered(hub)]) {
        const expected = searchWithout(nodeCount, edges, without)(nodes, 6);
        for (const bound of BOUNDS) {
          const bounded = expected.map((distance) => (distance <= bound ? distance : UNREACHED));
          expect(kernel.distances(nodes, { bound, without }).join()).toBe(bounded.join());
        }
      }
    }),
    { numRuns: 20 },
  );
});

test("the one meeting of two wide levels is found, wherever it falls among batches and rows", () => {
  // Each end has 70 neighbours with 3,000 leaves among them, in rows from long to empty. The ends share one leaf.
  const [rows, leaves] = [70, 3000];
  const fan = (root: number, leafOf: (i: number) => number): Edge[] => [
    ...Array.from({ length: rows }, (_, row): Edge => [root, root + 1 + row]),
    ...Array.from({ length: leaves }, (_, i): Edge => [root + 1 + Math.floor(rows * (i / leaves) ** 64), leafOf(i)]),
  ];
  const [source, target] = [2 * leaves, 2 * leaves + rows + 1];
  for (const shared of [0, 31, 32, 63, 64, 191, 192, 1983, 1984, leaves - 1]) {
    const inward = fan(target, (i) => (i === shared ? i : leaves + i)).map(([a, b]): Edge => [b, a]);
    const kernel = new PathKernel(graphOf(target + rows + 1, [...fan(source, (i) => i), ...inward]));
    expect(kernel.distances([source, target])[1]).toBe(4);
    expect(kernel.distances([source, target], { without: shared })[1]).toBe(UNREACHED);
  }
});

test("one kernel stays exact over calls with many nodes, then few", () => {
  const random = seededRandom(3);
  const node = () => Math.floor(3000 * random() ** 2);
  const graph = graphOf(
    3000,
    Array.from({ length: 7000 }, (): Edge => [node(), node()]),
  );
  const kernel = new PathKernel(graph);
  const { perSource } = graphologySearches(graph);
  for (const [count, bound] of [
    [200, 6],
    [2, 1],
    [3, 1],
    [128, 4],
    [33, 6],
  ]) {
    const nodes = distinct(count, node);
    expect(Buffer.compare(kernel.distances(nodes, { bound }), perSource(nodes, bound))).toBe(0);
  }
});

test("forward is not backward", () => {
  const ring = graphOf(5, [
    [0, 1],
    [1, 2],
    [2, 3],
    [3, 0],
    [3, 4],
  ]);
  expect([...new PathKernel(ring).distances([0, 1, 4])]).toEqual([0, 1, 4, 3, 0, 3, UNREACHED, UNREACHED, 0]);
  expect(shortestPath(ring, [0, 1], 6, String)).toEqual([0, 1]);
  expect(shortestPath(ring, [1, 0], 6, String)).toEqual([1, 2, 3, 0]);
});

test("a path follows real links, has the kernel's length, and ignores how nodes are numbered", async () => {
  await fc.assert(
    fc.property(cases, ({ nodeCount, edges, nodes }) => {
      const mirror = (node) => nodeCount - 1 - node;
      const graph = graphOf(nodeCount, edges);
      const mirrored = graphOf(
        nodeCount,
        edges.map(([a, b]): Edge => [mirror(a), mirror(b)]),
      );
      const links = new Set(edges.map(String));
      const distances = new PathKernel(graph).distances(nodes);
      for (const [i, target] of nodes.entries()) {
        const path = shortestPath(graph, [nodes[0], target], 6, String);
        expect(path ? path.length - 1 : UNREACHED).toBe(distances[i]);
        expect(path?.slice(1).filter((node, step) => !links.has(String([path[step], node]))) ?? []).toEqual([]);
        expect(
          shortestPath(mirrored, [mirror(nodes[0]), mirror(target)], 6, (node) => String(mirror(node)))?.map(mirror),
        ).toEqual(path);
      }
    }),
  );
});
