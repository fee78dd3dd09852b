import type { Mention } from "../../documents/document.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { MentionDetector } from "../detection/detector.ts";
import type { Method, MethodOptions } from "../method.ts";
import { type MffSettings, mffRanker, readFeatures } from "./mff.ts";
import { findModel, openEncoder, untrained } from "./model.ts";
import { type MultitaskSettings, multitaskRanker } from "./multitask.ts";
import { Reader, type Reading } from "./reader.ts";

/** The two published cross-encoders. As `bsaed` does, they take their mentions from rules. */
export async function papersMethod(
  kb: KnowledgeBase,
  profile: "mff" | "multitask",
  { onDownload }: MethodOptions,
): Promise<Method> {
  const model = findModel<MffSettings | MultitaskSettings>(kb, profile);
  if (!model) throw untrained(profile, "which this KB lacks");
  const { settings } = model;
  const [detector, reader] = [new MentionDetector(kb), new Reader(kb, await openEncoder(model, onDownload), settings)];
  const read = (text: string, mentions: Mention[]): Promise<Reading[]> =>
    "fusion" in settings ? readFeatures(reader, settings.centre, text, mentions) : reader.read(text, mentions);
  const rank = "fusion" in settings ? mffRanker(settings) : multitaskRanker(settings);
  return {
    detect: (text, kept) => detector.detect(text, kept),
    rank: async (text, mentions) => (await read(text, mentions)).map((reading) => [reading.name, rank(reading)]),
    close: () => reader.encoder.close(),
  };
}
