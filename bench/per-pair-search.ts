import type { LinkGraph } from "../src/graph/link-graph.ts";
import { MAX_BOUND, UNREACHED } from "../src/graph/path-kernel.ts";

/**
 * The kernel's rival, on the same arrays: one two-ended search a pair. It grows the end with fewer frontier
 * links, stops at the first meeting, marks nothing on the last level, and neither allocates nor clears.
 */
export function perPairSearch({ nodeCount, forward, backward }: LinkGraph): (nodes: number[]) => Uint8Array {
  const stamps = new Int32Array(nodeCount);
  const ends = [forward, backward].map(({ offsets, targets }) => ({
    offsets,
    targets,
    queue: new Int32Array(nodeCount),
    head: 0,
    tail: 0,
    edges: 0,
    stamp: 0,
  }));
  let clock = 0;

  function distance(source: number, target: number): number {
    if (source === target) return 0;
    for (let i = 0; i < 2; i++) {
      const end = ends[i];
      const node = i === 0 ? source : target;
      stamps[node] = end.stamp = ++clock;
      end.queue[0] = node;
      end.head = 0;
      end.tail = 1;
      end.edges = end.offsets[node + 1] - end.offsets[node];
    }
    for (let length = 1; length <= MAX_BOUND; length++) {
      const cheaper = ends[0].edges <= ends[1].edges ? 0 : 1;
      const end = ends[cheaper];
      const { offsets, targets, queue, stamp } = end;
      const goal = ends[1 - cheaper].stamp;
      if (end.edges === 0) break;
      let tail = end.tail;
      for (let i = end.head; i < end.tail; i++) {
        for (let edge = offsets[queue[i]], last = offsets[queue[i] + 1]; edge < last; edge++) {
          const next = targets[edge];
          if (stamps[next] === goal) return length;
          if (length === MAX_BOUND || stamps[next] === stamp) continue;
          stamps[next] = stamp;
          queue[tail++] = next;
        }
      }
      end.edges = 0;
      for (let i = end.tail; i < tail; i++) end.edges += offsets[queue[i] + 1] - offsets[queue[i]];
      end.head = end.tail;
      end.tail = tail;
    }
    return UNREACHED;
  }

  return (nodes) => Uint8Array.from(nodes.flatMap((source) => nodes.map((target) => distance(source, target))));
}
