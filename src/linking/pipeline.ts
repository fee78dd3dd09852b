import type { Document, LinkedDocument, Mention } from "../documents/document.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import type { ContextTyper } from "./context-types.ts";
import { fillTypes, underTypes } from "./mention-types.ts";
import { type Method, type MethodOptions, staysIfNil } from "./method.ts";
import { openMethod } from "./open-method.ts";
import type { LinkOptions } from "./options.ts";
import { linkedMention } from "./output.ts";
import { PROFILES, type Profile } from "./profiles.ts";

/** These give a NIL types only where `types` asks for them, as that takes the encoder's time. */
const UNTYPED_PROFILES: Profile[] = ["fast", "bsaed", "prior"];

/** Opens each thing once. Calls made together share one attempt, and one that fails is made again. */
class Opened<Key, Thing extends { close(): Promise<void> } | undefined> {
  readonly #things = new Map<Key, Promise<Thing>>();

  get(key: Key, open: () => Promise<Thing>): Promise<Thing> {
    return this.#things.getOrInsertComputed(key, () => {
      const thing = open();
      thing.catch(() => this.#things.delete(key));
      return thing;
    });
  }

  async close(): Promise<void> {
    for (const thing of this.#things.values()) await (await thing.catch(() => undefined))?.close();
  }
}

/** Text to mentions, to candidates, to signals, to links, on one thread. Every interface runs this. */
export class Pipeline {
  readonly #kb: KnowledgeBase;
  readonly #options: MethodOptions;
  readonly #methods = new Opened<Profile, Method>();
  readonly #typer = new Opened<"typer", ContextTyper | undefined>();

  constructor(kb: KnowledgeBase, options: MethodOptions = {}) {
    this.#kb = kb;
    this.#options = options;
  }

  /** Loads what some options need, which may mean a download. */
  async prepare({ profile = PROFILES[0], types }: LinkOptions): Promise<[Method, ContextTyper | undefined]> {
    const method = await this.#methods.get(profile, () => openMethod(this.#kb, profile, this.#options));
    const isTyped = types !== undefined || !UNTYPED_PROFILES.includes(profile);
    return [method, isTyped ? await this.#typer.get("typer", () => this.#openTyper()) : undefined];
  }

  /** Links a checked document. One call at a time. */
  async link(document: Document, options: LinkOptions): Promise<LinkedDocument> {
    const { text, mentions: given } = document;
    const [method, typer] = await this.prepare(options);
    const detects = !given || options.detect;
    const mentions: Mention[] = detects
      ? method.detect(text, given?.filter(({ pin }) => pin !== undefined) ?? [])
      : given;
    const explainer = options.explain ? new (await import("./explain.ts")).Explainer(this.#kb) : undefined;
    const ranked = await method.rank(text, mentions, explainer, options.topK !== undefined);
    const linked = ranked
      .map(([name, ranking], i) => linkedMention(mentions[i], text, name, ranking, options))
      .filter(({ entity }, i) => !detects || entity !== null || staysIfNil(mentions[i]));
    if (typer) await fillTypes(typer, text, linked, options.types !== undefined);
    return { ...document, mentions: options.types ? underTypes(linked, options.types) : linked };
  }

  async close(): Promise<void> {
    await this.#methods.close();
    await this.#typer.close();
  }

  async #openTyper(): Promise<ContextTyper | undefined> {
    if (this.#kb.manifest.encoder === null) return undefined;
    const [{ ContextTyper }, { weightsOf }] = await Promise.all([
      import("./context-types.ts"),
      import("./learned/weights.ts"),
    ]);
    return ContextTyper.open(this.#kb, this.#options.weights ?? weightsOf(this.#kb), this.#options.onDownload);
  }
}
