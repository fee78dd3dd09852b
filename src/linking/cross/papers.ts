import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { MentionDetector } from "../detection/detector.ts";
import type { Method, MethodOptions } from "../method.ts";
import type { Ranking } from "../ranking.ts";
import { type Mixture, mffRanker, openMffReader } from "./mff.ts";
import { findModel, untrained } from "./model.ts";
import { type Cutoff, multitaskRanker } from "./multitask.ts";
import { openReader, type ReaderSettings, type Reading } from "./reader.ts";

export const rankerOf = (settings: Mixture | Cutoff): ((reading: Reading) => Ranking) =>
  "fusion" in settings ? mffRanker(settings) : multitaskRanker(settings);

/** The two published cross-encoders. As `bsaed` does, they take their mentions from rules. */
export async function papersMethod(
  kb: KnowledgeBase,
  profile: "mff" | "multitask",
  { onDownload }: MethodOptions,
): Promise<Method> {
  const model = findModel<ReaderSettings & (Mixture | Cutoff)>(kb, profile);
  if (!model) throw untrained(profile, "which this KB lacks");
  const reader = await (profile === "mff" ? openMffReader : openReader)(kb, model, onDownload);
  const [detector, rank] = [new MentionDetector(kb), rankerOf(model.settings)];
  return {
    detect: (text, kept) => detector.detect(text, kept),
    rank: async (text, mentions) => (await reader.read(text, mentions)).map((reading) => [reading.name, rank(reading)]),
    close: () => reader.close(),
  };
}
