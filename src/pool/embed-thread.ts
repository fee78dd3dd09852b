// The program of a thread that fills the vector cache.
import { workerData } from "node:worker_threads";
import { Encoder } from "../../models/encoder.ts";
import { VectorCache } from "../../models/vector-cache.ts";
import { entityText } from "../kb/entity-text.ts";
import { KnowledgeBase, type SharedKb } from "../kb/knowledge-base.ts";
import { ENTITY_TOKENS } from "../linking/entity-vectors.ts";
import { serve } from "../threads/lane.ts";

const kb = new KnowledgeBase(workerData as SharedKb);
const encoder = await Encoder.open(kb.manifest.encoder!);
const cache = new VectorCache(encoder);

await serve(async (numbers: number[]): Promise<number> => {
  for (const number of numbers) {
    const [, name, description] = kb.tables.row(number);
    await cache.embed(entityText({ name, description }), ENTITY_TOKENS);
  }
  return cache.save();
});
for (const resource of [cache, encoder, kb]) await resource.close();
