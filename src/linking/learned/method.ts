import type { OnDownload } from "../../../models/model-files.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { loadWordLists } from "../../text/english.ts";
import { LearnedDetector } from "../detection/learned-detector.ts";
import type { Method, MethodOptions } from "../method.ts";
import type { DenseReader, DenseStage } from "./dense-reader.ts";
import { LearnedRanker } from "./ranker.ts";
import { canRead, mayBeAmong, type Weights, weightsOf } from "./weights.ts";

export async function openDenseReader(encoder: string, onDownload?: OnDownload): Promise<DenseReader> {
  const { Encoder } = await import("../../../models/encoder.ts");
  const { DenseReader } = await import("./dense-reader.ts");
  return new DenseReader(encoder, await Encoder.open(encoder, { onDownload }));
}

async function openDenseStage(
  kb: KnowledgeBase,
  weights: Weights,
  onDownload?: OnDownload,
): Promise<DenseStage | undefined> {
  const { encoder } = kb.manifest;
  const known = weights.dense.filter((own) => own.forest.size > 0 && canRead(kb, own)).map((own) => own.encoder);
  if (encoder === null || !mayBeAmong(encoder, known)) return undefined;
  const { denseStageOf } = await import("./dense-reader.ts");
  const reader = await openDenseReader(encoder, onDownload);
  const stage = denseStageOf(kb, weights, reader);
  if (stage?.forest.size) return stage;
  await reader.close();
  return undefined;
}

export async function learnedMethod(
  kb: KnowledgeBase,
  profile: "fast" | "balanced",
  options: MethodOptions,
): Promise<Method> {
  const { weights = weightsOf(kb), pathBound, onDownload } = options;
  const dense = profile === "balanced" ? await openDenseStage(kb, weights, onDownload) : undefined;
  loadWordLists();
  const [detector, ranker] = [new LearnedDetector(kb), new LearnedRanker(kb, pathBound)];
  return {
    detect: (text, kept) => detector.detect(text, kept, weights),
    rank: (text, mentions, explainer, listsAll) => ranker.rank(text, mentions, { weights, dense, explainer, listsAll }),
    close: async () => dense?.reader.close(),
  };
}
