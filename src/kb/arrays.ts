// A base's flat files of little-endian 32-bit integers.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Adjacency, LinkGraph } from "../graph/link-graph.ts";
import type { KbCounts } from "./manifest.ts";

/** Each holds the targets of every link, then each entity's offset into them and the total. */
export const GRAPH_FILES = { forward: "forward.bin", backward: "backward.bin" } as const;
/** The slots of a `PhraseTable` of all match keys. */
export const PHRASES_FILE = "phrases.bin";

const READ_BYTES = 1 << 30;

function readShared(path: string): SharedArrayBuffer {
  const descriptor = openSync(path, "r");
  try {
    const buffer = new SharedArrayBuffer(fstatSync(descriptor).size);
    for (let position = 0; position < buffer.byteLength; ) {
      position += readSync(
        descriptor,
        new Uint8Array(buffer, position, Math.min(READ_BYTES, buffer.byteLength - position)),
      );
    }
    return buffer;
  } finally {
    closeSync(descriptor);
  }
}

export function readGraph(base: string, { entities, links }: KbCounts): LinkGraph {
  const read = (file: string): Adjacency => {
    const buffer = readShared(join(base, file));
    return { targets: new Uint32Array(buffer, 0, links), offsets: new Uint32Array(buffer, links * 4) };
  };
  return { nodeCount: entities, forward: read(GRAPH_FILES.forward), backward: read(GRAPH_FILES.backward) };
}

export function readPhraseSlots(base: string): Int32Array {
  return new Int32Array(readShared(join(base, PHRASES_FILE)));
}
