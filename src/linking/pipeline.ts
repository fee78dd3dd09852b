import type { Document, LinkedDocument, Mention } from "../documents/document.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import type { Method, MethodOptions } from "./method.ts";
import { openMethod } from "./open-method.ts";
import type { LinkOptions } from "./options.ts";
import { linkedMention } from "./output.ts";
import { PROFILES, type Profile } from "./profiles.ts";

/** Text to mentions, to candidates, to signals, to links, on one thread. Every interface runs this. */
export class Pipeline {
  readonly #kb: KnowledgeBase;
  readonly #options: MethodOptions;
  readonly #methods = new Map<Profile, Promise<Method>>();

  constructor(kb: KnowledgeBase, options: MethodOptions = {}) {
    this.#kb = kb;
    this.#options = options;
  }

  /** Loads what a profile needs, which may mean a download. Calls made together share one attempt. */
  prepare({ profile = PROFILES[0] }: LinkOptions): Promise<Method> {
    let method = this.#methods.get(profile);
    if (!method) {
      method = openMethod(this.#kb, profile, this.#options);
      method.catch(() => this.#methods.delete(profile));
      this.#methods.set(profile, method);
    }
    return method;
  }

  /** Links a checked document. One call at a time. */
  async link(document: Document, options: LinkOptions): Promise<LinkedDocument> {
    const { text, mentions: given } = document;
    const method = await this.prepare(options);
    const detects = !given || options.detect;
    const mentions: (Mention & { chance?: number })[] = detects
      ? method.detect(text, given?.filter(({ pin }) => pin !== undefined) ?? [])
      : given;
    const explainer = options.explain ? new (await import("./explain.ts")).Explainer(this.#kb) : undefined;
    const ranked = await method.rank(text, mentions, explainer, options.topK !== undefined);
    const linked = ranked.map(([name, ranking], i) => linkedMention(mentions[i], text, name, ranking, options));
    // What only the rules found, and is no entity, is not known to be a name.
    return {
      ...document,
      mentions: detects ? linked.filter(({ entity }, i) => entity !== null || mentions[i].chance) : linked,
    };
  }

  async close(): Promise<void> {
    for (const method of this.#methods.values()) await (await method.catch(() => undefined))?.close();
  }
}
