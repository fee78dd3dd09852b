import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import type { Method, MethodOptions } from "./method.ts";
import type { Profile } from "./profiles.ts";

/** Loads only the code that a profile runs. */
export async function openMethod(kb: KnowledgeBase, profile: Profile, options: MethodOptions): Promise<Method> {
  return profile === "fast" || profile === "balanced"
    ? (await import("./learned/method.ts")).learnedMethod(kb, profile, options)
    : (await import("./published.ts")).publishedMethod(kb, profile, options);
}
