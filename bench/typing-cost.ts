import { join } from "node:path";
import { openEncoder } from "../src/typing/encoders.ts";
import { encodeMentions } from "../src/typing/passages.ts";
import type { EncodedMention } from "../src/typing/sample.ts";
import { shippedModelOf } from "../src/typing/shipped.ts";
import { check, figure, measured, startTable, timed } from "./report.ts";
import type { Workspace } from "./workspace.ts";

/** Its sentences have the most mentions, so little of the time goes to the encoder. The model is thrown away. */
const DENSEST = "ontonotes-test";

async function trainingGrowth(workspace: Workspace): Promise<void> {
  const row = startTable("`types train`, one epoch", ["mentions", "processor seconds", "peak memory (MB)"]);
  const mentions = (await workspace.documents("typing", DENSEST)).flatMap((document) => document.mentions!).length;
  const peaks: number[] = [];
  for (const times of [1, 10]) {
    const files = Array<string>(times).fill(workspace.path("typing", DENSEST));
    const model = join(workspace.folder, "typing-cost");
    const { processor, megabytes } = await measured(["types", "train", ...files, "--model", model, "--epochs", "1"]);
    row((times * mentions).toLocaleString("en-US"), figure(processor), figure(megabytes));
    peaks.push(megabytes);
  }
  check(peaks[1] < 1.5 * peaks[0], "ten times the mentions train in about the same memory");
}

async function taggingTime(workspace: Workspace): Promise<void> {
  const row = startTable("The package's typing models, given the encoder's pass", ["language", "ms a mention"]);
  for (const [language, set] of [
    ["en", "figer-dev"],
    ["zh", "cfet-dev"],
  ] as const) {
    const model = shippedModelOf(language);
    const encoder = await openEncoder(model.encoder.name);
    const encoded: EncodedMention[] = [];
    for (const { text, mentions } of await workspace.documents("typing", set))
      for await (const [, mention] of encodeMentions(encoder, text, mentions!)) encoded.push(mention);
    await encoder.close();
    const tagAll = (): string[][] => encoded.map((mention) => model.choose(model.probabilities(mention)));
    tagAll();
    row(language, figure((1000 * (await timed(tagAll)).seconds) / encoded.length));
  }
}

export async function typingCost(workspace: Workspace): Promise<void> {
  await taggingTime(workspace);
  await trainingGrowth(workspace);
}
