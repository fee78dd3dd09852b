import { PathKernel } from "../graph/path-kernel.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { BSAED } from "./bsaed.ts";
import { CandidateFinder } from "./candidates.ts";
import { rankCollectively } from "./collective.ts";
import { MentionDetector } from "./detection/detector.ts";
import type { Method, MethodOptions } from "./method.ts";
import { resolveNames } from "./names.ts";
import { rankByPrior } from "./ranking.ts";
import type { TextSpace } from "./text-space.ts";
import { TfidfSpace } from "./tfidf-space.ts";

async function openTextSpace(kb: KnowledgeBase, { onDownload }: MethodOptions): Promise<TextSpace> {
  const { encoder, language } = kb.manifest;
  if (encoder === null) return new TfidfSpace(kb);
  const { Encoder } = await import("../../models/encoder.ts");
  const { DenseSpace } = await import("./dense-space.ts");
  return new DenseSpace(await Encoder.open(encoder, { onDownload }), language);
}

/** The profiles that learn nothing. They take their mentions from rules, and their candidates from aliases alone. */
export async function publishedMethod(
  kb: KnowledgeBase,
  profile: "bsaed" | "prior",
  options: MethodOptions,
): Promise<Method> {
  const [detector, finder] = [new MentionDetector(kb), new CandidateFinder(kb)];
  const { settings = BSAED } = options;
  const tools =
    profile === "prior"
      ? undefined
      : { space: await openTextSpace(kb, options), kernel: new PathKernel(kb.graph), settings };
  return {
    detect: (text, kept) => detector.detect(text, kept),
    async rank(text, mentions, explainer) {
      const spans = resolveNames(kb, finder, text, mentions);
      const rankings = tools && (await rankCollectively(text, spans, tools, explainer));
      return spans.map((span) => [span.name, rankings?.get(span) ?? rankByPrior(span.name)]);
    },
    close: async () => tools?.space.close(),
  };
}
