import { isFolder } from "../../../models/catalogue.ts";
import type { OnDownload } from "../../../models/model-files.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import type { Manifest } from "../../kb/manifest.ts";
import { loadWordLists } from "../../text/english.ts";
import { LearnedDetector } from "../detection/learned-detector.ts";
import type { Method, MethodOptions } from "../method.ts";
import type { DenseReader } from "./dense-reader.ts";
import { LearnedRanker, type RankOptions } from "./ranker.ts";
import { type DenseWeights, type Weights, weightsOf } from "./weights.ts";

/** The encoder that has something to read. Of names alone, it tells no more than the other signals do. */
export const readingEncoder = ({ encoder, counts }: Manifest): string | null =>
  counts.descriptions > 0 ? encoder : null;

export async function openDenseReader(encoder: string, onDownload?: OnDownload): Promise<DenseReader> {
  const { Encoder } = await import("../../../models/encoder.ts");
  const { DenseReader } = await import("./dense-reader.ts");
  return new DenseReader(encoder, await Encoder.open(encoder, { onDownload }));
}

export function denseWeightsFor({ dense }: Weights, { model, encoder }: DenseReader): DenseWeights | undefined {
  return dense.find((own) => own.graphKey === encoder.graphKey || (own.encoder === model && !isFolder(model)));
}

/** The last stage, if the weights have one for the KB's encoder. Another encoder's cosines would mean nothing to them. */
async function denseStage(
  { manifest }: KnowledgeBase,
  weights: Weights,
  onDownload?: OnDownload,
): Promise<RankOptions["dense"]> {
  const encoder = readingEncoder(manifest);
  if (encoder === null || !(isFolder(encoder) || weights.dense.some((own) => own.encoder === encoder)))
    return undefined;
  const reader = await openDenseReader(encoder, onDownload);
  const forest = denseWeightsFor(weights, reader)?.forest;
  if (forest?.size) return { reader, forest };
  await reader.close();
  return undefined;
}

export async function learnedMethod(
  kb: KnowledgeBase,
  profile: "fast" | "balanced",
  options: MethodOptions,
): Promise<Method> {
  const { weights = weightsOf(kb), pathBound, onDownload } = options;
  const dense = profile === "balanced" ? await denseStage(kb, weights, onDownload) : undefined;
  loadWordLists();
  const [detector, ranker] = [new LearnedDetector(kb), new LearnedRanker(kb, pathBound)];
  return {
    detect: (text, kept) => detector.detect(text, kept, weights),
    rank: (text, mentions, explainer, listsAll) => ranker.rank(text, mentions, { weights, dense, explainer, listsAll }),
    close: async () => dense?.reader.close(),
  };
}
