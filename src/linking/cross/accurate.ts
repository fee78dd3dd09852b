import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { readyCrossEncoder } from "../../../models/catalogue.ts";
import { CrossEncoder } from "../../../models/cross/cross-encoder.ts";
import { locateStart } from "../../../models/cross/start.ts";
import type { KnowledgeBase } from "../../kb/knowledge-base.ts";
import { learnedMethod } from "../learned/method.ts";
import type { Method, MethodOptions } from "../method.ts";
import { type Combination, combined, matchesOf } from "./close-calls.ts";
import { findModel, openEncoder, untrained } from "./model.ts";

export const shippedCombination = (): Combination =>
  JSON.parse(readFileSync(createRequire(import.meta.url).resolve("#shipped-combination"), "utf8")) as Combination;

/** The KB's own cross-encoder, or else the ready one. Undefined where it would change nothing. */
async function openJudge(
  kb: KnowledgeBase,
  { onDownload }: MethodOptions,
): Promise<[CrossEncoder, Combination] | undefined> {
  const own = findModel<Combination>(kb, "accurate");
  if (own) return own.settings.match > 0 ? [await openEncoder(own, onDownload), own.settings] : undefined;
  const { language, counts } = kb.manifest;
  const model = readyCrossEncoder(language);
  if (!model) throw untrained("accurate", `as the language ${language} has no ready cross-encoder`);
  // The ready one was made to read passages, not names alone.
  if (counts.descriptions === 0) return undefined;
  return [await CrossEncoder.open(await locateStart({ model }, onDownload)), shippedCombination()];
}

/** `balanced`, with a cross-encoder's score on its close calls. */
export async function accurateMethod(kb: KnowledgeBase, options: MethodOptions): Promise<Method> {
  const judge = await openJudge(kb, options);
  const balanced = await learnedMethod(kb, "balanced", options).catch(async (error: unknown) => {
    await judge?.[0].close();
    throw error;
  });
  if (!judge) return balanced;
  const [encoder, combination] = judge;
  return {
    ...balanced,
    async rank(text, mentions, explainer) {
      // With all candidates, so that no link depends on whether they are to be listed.
      const ranked = await balanced.rank(text, mentions, explainer, true);
      for (const [i, [name, ranking]] of ranked.entries())
        ranked[i] = [name, combined(ranking, await matchesOf(encoder, text, mentions[i], ranking), combination)];
      return ranked;
    },
    async close() {
      await Promise.all([balanced.close(), encoder.close()]);
    },
  };
}
