import { hash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import type { Precision } from "../bert-config.ts";
import type { GraphCut } from "../bert-graph.ts";
import { cachePath, ensureFile } from "../cache.ts";
import { Safetensors } from "../safetensors.ts";
import { Session } from "../session.ts";
import { adapted } from "./adapter.ts";
import type { Start } from "./start.ts";

/** Raise this when the same weights would give another graph. */
const CONTRACT = 1;

/** Opens some of a model's layers, with the changes in the file `tuned`. The first time, this builds their ONNX graph. */
export async function openLayers(
  start: Start,
  tuned: string | undefined,
  precision: Precision,
  cut?: GraphCut,
): Promise<Session> {
  const tunedHash = tuned && hash("sha256", await readFile(tuned));
  const key = hash("sha256", JSON.stringify([CONTRACT, start.hash, start.layers, tunedHash, precision, cut]));
  const graph = await ensureFile(cachePath("graphs", `cross-${key.slice(0, 16)}.onnx`), async (temporary) => {
    const { buildBertGraph } = await import("../bert-graph.ts");
    const pretrained = new Safetensors(start.files.weights);
    const weights = tuned ? adapted(pretrained, new Safetensors(tuned)) : pretrained;
    await writeFile(temporary, buildBertGraph(start.config, weights, start.layers, precision, cut));
  });
  return Session.open(graph);
}
