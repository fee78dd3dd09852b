import type { DuckDBIntegerVector } from "@duckdb/node-api";
import { GRAPH_FILES } from "../arrays.ts";
import type { BaseWriter } from "./base-writer.ts";
import type { Workbench } from "./workbench.ts";

const BUFFERED_LINKS = 1 << 18;

const NUMBERED_EDGES = `
  CREATE TEMP TABLE numbered_edges AS SELECT sources.entity AS source, targets.entity AS target
  FROM edges JOIN numbers sources ON source = sources.serial JOIN numbers targets ON target = targets.serial;
  DROP TABLE edges`;

/** Streams one direction's sorted links into its file, and gives its offsets. */
async function writeAdjacency(
  workbench: Workbench,
  base: BaseWriter,
  direction: keyof typeof GRAPH_FILES,
  nodeCount: number,
): Promise<Uint32Array> {
  const file = GRAPH_FILES[direction];
  const columns = direction === "forward" ? "source, target" : "target, source";
  const offsets = new Uint32Array(nodeCount + 1);
  const buffer = new Uint32Array(BUFFERED_LINKS);
  let buffered = 0;
  for await (const chunk of workbench.chunks(`SELECT ${columns} FROM numbered_edges ORDER BY ${columns}`)) {
    const [from, to] = [0, 1].map((column) => chunk.getColumnVector(column) as DuckDBIntegerVector);
    for (let row = 0, rows = chunk.rowCount; row < rows; row++) {
      offsets[from.getItem(row)! + 1]++;
      buffer[buffered++] = to.getItem(row)!;
      if (buffered < BUFFERED_LINKS) continue;
      base.appendIntegers(file, buffer);
      buffered = 0;
    }
  }
  base.appendIntegers(file, buffer.subarray(0, buffered));
  for (let node = 0; node < nodeCount; node++) offsets[node + 1] += offsets[node];
  base.appendIntegers(file, offsets);
  return offsets;
}

/** Writes both directions of the link graph, and gives the backward offsets, which count each entity's in-links. */
export async function writeGraph(workbench: Workbench, base: BaseWriter, nodeCount: number): Promise<Uint32Array> {
  await workbench.run(NUMBERED_EDGES);
  await writeAdjacency(workbench, base, "forward", nodeCount);
  const offsets = await writeAdjacency(workbench, base, "backward", nodeCount);
  await workbench.run("DROP TABLE numbered_edges");
  return offsets;
}
