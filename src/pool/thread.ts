// The program of one pool thread.
import { workerData } from "node:worker_threads";
import { KnowledgeBase, type SharedKb } from "../kb/knowledge-base.ts";
import { Pipeline } from "../linking/pipeline.ts";
import { serve } from "../threads/lane.ts";
import { runBatch, type Task } from "./batch.ts";

const kb = new KnowledgeBase(workerData as SharedKb);
const pipeline = new Pipeline(kb);
await serve((tasks: Task[]) => runBatch(pipeline, tasks));
await pipeline.close();
await kb.close();
