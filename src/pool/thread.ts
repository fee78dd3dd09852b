// The program of one pool thread. It answers each batch in turn, and null asks it to stop.
import { on } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { KnowledgeBase, type SharedKb } from "../kb/knowledge-base.ts";
import { Pipeline } from "../linking/pipeline.ts";
import { runBatch, type Task } from "./batch.ts";

const port = parentPort!;
const kb = new KnowledgeBase(workerData as SharedKb);
const pipeline = new Pipeline(kb);

for await (const [tasks] of on(port, "message") as AsyncIterable<[Task[] | null]>) {
  if (tasks === null) break;
  port.postMessage(await runBatch(pipeline, tasks));
}
await pipeline.close();
await kb.close();
port.close();
