import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import type { Method, MethodOptions } from "./method.ts";
import type { Profile } from "./profiles.ts";

/** Loads only the code that a profile runs. */
export async function openMethod(kb: KnowledgeBase, profile: Profile, options: MethodOptions): Promise<Method> {
  switch (profile) {
    case "fast":
    case "balanced":
      return (await import("./learned/method.ts")).learnedMethod(kb, profile, options);
    case "accurate":
      return (await import("./cross/accurate.ts")).accurateMethod(kb, options);
    case "mff":
    case "multitask":
      return (await import("./cross/papers.ts")).papersMethod(kb, profile, options);
    default:
      return (await import("./published.ts")).publishedMethod(kb, profile, options);
  }
}
